package load

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
)

// pipeline is what a CI service says of its job, and zero outside CI. It covers GitHub
// Actions, GitLab, Buildkite, CircleCI, Bitbucket, Azure Pipelines and Jenkins.
type pipeline struct {
	running                                   bool
	repository, commit, branch, defaultBranch string
}

func currentPipeline() pipeline {
	job := pipeline{
		repository: firstSet("CI_PROJECT_URL", "BUILDKITE_REPO", "CIRCLE_REPOSITORY_URL", "BITBUCKET_GIT_HTTP_ORIGIN",
			"BUILD_REPOSITORY_URI", "GIT_URL"),
		commit: firstSet("GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "BITBUCKET_COMMIT",
			"BUILD_SOURCEVERSION", "GIT_COMMIT"),
		branch:        branchOfJob(),
		defaultBranch: cmp.Or(firstSet("CI_DEFAULT_BRANCH", "BUILDKITE_PIPELINE_DEFAULT_BRANCH"), gitHubDefault()),
	}
	if name := os.Getenv("GITHUB_REPOSITORY"); name != "" {
		job.repository = cmp.Or(os.Getenv("GITHUB_SERVER_URL"), "https://github.com") + "/" + name
	}
	job.running = job != pipeline{} || firstSet("CI", "TF_BUILD", "JENKINS_URL") != ""
	return job
}

// branchOfJob is empty for a tag. A pull request never has a branch's plain name,
// as a fork's branch may be called main.
func branchOfJob() string {
	proposed := firstSet("GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "SYSTEM_PULLREQUEST_SOURCEBRANCH",
		"CHANGE_BRANCH")
	if firstSet("BUILDKITE_PULL_REQUEST", "BITBUCKET_PR_ID") != "" {
		proposed = firstSet("BUILDKITE_BRANCH", "BITBUCKET_BRANCH")
	}
	if proposed != "" {
		return branchName(proposed) + " of a pull request"
	}
	if firstSet("CI_COMMIT_TAG", "BUILDKITE_TAG", "TAG_NAME") != "" || os.Getenv("GITHUB_REF_TYPE") == "tag" {
		return ""
	}
	return branchName(firstSet("GITHUB_REF", "GITHUB_REF_NAME", "CI_COMMIT_BRANCH", "CI_COMMIT_REF_NAME",
		"BUILDKITE_BRANCH", "CIRCLE_BRANCH", "BITBUCKET_BRANCH", "BUILD_SOURCEBRANCH", "BRANCH_NAME", "GIT_BRANCH"))
}

// branchName shortens a git ref to its branch, and is empty for a tag.
func branchName(ref string) string {
	if strings.HasPrefix(ref, "refs/tags/") {
		return ""
	}
	if remote, isRemote := strings.CutPrefix(ref, "refs/remotes/"); isRemote {
		_, name, _ := strings.Cut(remote, "/")
		return name
	}
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "origin/")
}

// gitHubDefault returns the default branch, if the event of a GitHub job names it.
func gitHubDefault() string {
	var event struct {
		Repository struct {
			DefaultBranch string `json:"default_branch"`
		} `json:"repository"`
	}
	data, err := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
	if err != nil || json.Unmarshal(data, &event) != nil {
		return ""
	}
	return event.Repository.DefaultBranch
}

// firstSet takes "false" as unset, which is how Buildkite says that there is no pull request.
func firstSet(variables ...string) string {
	for _, variable := range variables {
		if value := os.Getenv(variable); value != "" && value != "false" {
			return value
		}
	}
	return ""
}
