package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	docker "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
)

const (
	containerPort    = "7687/tcp"
	containerCertDir = "/certificates"
)

// dockerRuns reports whether an engine runs on this machine. A remote one is
// no use, as its loopback and its folders are not ours.
func dockerRuns(ctx context.Context) (runs bool) {
	// testcontainers panics on some paths when it finds no engine.
	defer func() { runs = recover() == nil && runs }()
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	provider, err := testcontainers.NewDockerProvider()
	if err != nil {
		return false
	}
	defer provider.Close()
	host, err := provider.DaemonHost(ctx)
	return err == nil && (host == "localhost" || host == "127.0.0.1") && provider.Health(ctx) == nil
}

// container runs Neo4j's official image. If this program dies, the reaper of
// testcontainers removes it.
type container struct {
	handle *testcontainers.DockerContainer
}

func newContainer(ctx context.Context, v version, options Options) (runner, error) {
	data := filepath.Join(options.Data, "data")
	if err := os.MkdirAll(data, 0o700); err != nil {
		return nil, err
	}
	all := settings(v, options)
	var files []testcontainers.ContainerFile
	if options.CertDir != "" {
		all[certDirSetting] = containerCertDir
		for _, name := range []string{"private.key", "public.crt"} {
			files = append(files, testcontainers.ContainerFile{
				HostFilePath:      filepath.Join(options.CertDir, name),
				ContainerFilePath: containerCertDir + "/" + name,
				FileMode:          0o644,
			})
		}
	}
	handle, err := testcontainers.Run(ctx, "neo4j:"+v.name+"-community",
		testcontainers.WithNoStart(),
		testcontainers.WithEnv(imageEnvironment(all)),
		testcontainers.WithFiles(files...),
		testcontainers.WithExposedPorts(containerPort),
		testcontainers.WithConfigModifier(func(config *docker.Config) {
			// Otherwise the image takes the data folder from its owner.
			if os.Getuid() > 0 {
				config.User = fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
			}
		}),
		testcontainers.WithHostConfigModifier(func(host *docker.HostConfig) {
			host.Mounts = []mount.Mount{{Type: mount.TypeBind, Source: data, Target: "/data"}}
			host.PortBindings = network.PortMap{network.MustParsePort(containerPort): {{
				HostIP:   netip.MustParseAddr("127.0.0.1"),
				HostPort: strconv.Itoa(options.Port),
			}}}
		}),
	)
	if err != nil {
		err = fmt.Errorf("creating the Neo4j container: %w", err)
		return nil, errors.Join(err, testcontainers.TerminateContainer(handle))
	}
	return container{handle}, nil
}

// imageEnvironment spells settings as the image's entry point expects them.
func imageEnvironment(settings map[string]string) map[string]string {
	spelling := strings.NewReplacer("_", "__", ".", "_")
	environment := map[string]string{}
	for key, value := range settings {
		environment["NEO4J_"+spelling.Replace(key)] = value
	}
	return environment
}

func (c container) start(ctx context.Context) error {
	return c.handle.Start(ctx)
}

func (c container) crashed(ctx context.Context) error {
	state, err := c.handle.State(ctx)
	if err != nil || state.Running {
		return err
	}
	logs, err := c.handle.Logs(ctx)
	if err != nil {
		return fmt.Errorf("the Neo4j container ended: %w", err)
	}
	defer logs.Close()
	output, err := io.ReadAll(logs)
	ended := fmt.Errorf("the Neo4j container ended with status %d\n%s", state.ExitCode, lastWords(output))
	return errors.Join(ended, err)
}

func (c container) shutDown() error {
	return c.handle.Stop(context.Background(), new(stopTimeout))
}

// kill gives no grace period, so SIGKILL follows SIGTERM at once.
func (c container) kill() error {
	return c.handle.Stop(context.Background(), new(time.Duration(0)))
}

func (c container) release() error {
	return testcontainers.TerminateContainer(c.handle)
}
