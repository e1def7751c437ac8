package terraform

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/catalog-context-graph/ccg/ingest/internal/refs"
	"github.com/catalog-context-graph/ccg/internal/lazy"
	"github.com/catalog-context-graph/ccg/internal/sets"
)

// endpointPaths lists, for types, the attributes with a resource's own address. An attribute of the
// same name elsewhere is often another's, as endpoint is in a subscription. A path passes through lists.
var endpointPaths = byType(`
	aws_db_instance aws_db_proxy aws_db_proxy_endpoint aws_rds_cluster_instance aws_rds_cluster_endpoint:
		address endpoint;
	aws_rds_cluster aws_rds_global_cluster aws_docdb_cluster aws_docdb_cluster_instance aws_neptune_cluster:
		endpoint reader_endpoint;
	aws_redshift_cluster aws_opensearch_domain aws_elasticsearch_domain:
		endpoint dns_name domain_endpoint_options.custom_endpoint;
	aws_elasticache_replication_group: primary_endpoint_address reader_endpoint_address configuration_endpoint_address;
	aws_elasticache_cluster: cluster_address configuration_endpoint cache_nodes.address;
	aws_elasticache_serverless_cache aws_redshiftserverless_workgroup: endpoint.address reader_endpoint.address;
	aws_memorydb_cluster: cluster_endpoint.address;
	aws_msk_cluster aws_msk_serverless_cluster: bootstrap_brokers bootstrap_brokers_tls bootstrap_brokers_sasl_iam
		bootstrap_brokers_sasl_scram bootstrap_brokers_public_tls bootstrap_brokers_public_sasl_iam
		bootstrap_brokers_public_sasl_scram;
	aws_mq_broker: instances.endpoints;
	aws_sqs_queue: url id;
	aws_lb aws_alb aws_elb aws_efs_file_system: dns_name;
	aws_cloudfront_distribution: domain_name aliases;
	aws_apigatewayv2_api: api_endpoint;
	aws_lambda_function_url: function_url;
	aws_s3_bucket: bucket_domain_name bucket_regional_domain_name;
	aws_instance aws_eip: private_ip public_ip private_dns public_dns;
	aws_route53_record: fqdn;

	google_sql_database_instance: connection_name dns_name dns_names.name private_ip_address public_ip_address;
	google_alloydb_instance google_compute_forwarding_rule google_compute_global_forwarding_rule: ip_address;
	google_redis_instance: host read_endpoint;
	google_redis_cluster google_memorystore_instance: discovery_endpoints.address;
	google_memcache_instance: discovery_endpoint memcache_nodes.host;
	google_compute_address google_compute_global_address: address;
	google_compute_instance: network_interface.network_ip network_interface.access_config.nat_ip;
	google_cloud_run_v2_service google_cloud_run_service: uri urls status.url;
	google_cloudfunctions2_function: url service_config.uri;
	google_dns_record_set: name;

	azurerm_postgresql_flexible_server azurerm_postgresql_server azurerm_mysql_flexible_server azurerm_mysql_server:
		fqdn;
	azurerm_mariadb_server azurerm_mssql_managed_instance: fqdn;
	azurerm_mssql_server azurerm_sql_server: fully_qualified_domain_name;
	azurerm_cosmosdb_account azurerm_servicebus_namespace: endpoint read_endpoints write_endpoints;
	azurerm_redis_cache azurerm_redis_enterprise_cluster azurerm_managed_redis: hostname;
	azurerm_storage_account:
		primary_blob_endpoint primary_queue_endpoint primary_table_endpoint primary_file_endpoint primary_dfs_endpoint;
	azurerm_key_vault: vault_uri;
	azurerm_public_ip: ip_address fqdn;
	azurerm_lb azurerm_linux_virtual_machine azurerm_windows_virtual_machine: private_ip_address private_ip_addresses;
	azurerm_linux_web_app azurerm_windows_web_app azurerm_linux_function_app azurerm_windows_function_app:
		default_hostname;
	azurerm_container_app: ingress.fqdn;
	azurerm_dns_a_record azurerm_dns_cname_record azurerm_private_dns_a_record azurerm_private_dns_cname_record: fqdn;
`)

// targetPaths lists where a DNS record leads.
var targetPaths = byType(`
	aws_route53_record: records alias.name;
	google_dns_record_set: rrdatas;
	azurerm_dns_a_record azurerm_dns_cname_record azurerm_private_dns_a_record azurerm_private_dns_cname_record:
		record records;
`)

// byType reads rows of "types: paths;".
func byType(table string) map[string][]string {
	paths := map[string][]string{}
	for row := range strings.SplitSeq(table, ";") {
		kinds, attributes, _ := strings.Cut(row, ":")
		for kind := range strings.FieldsSeq(kinds) {
			paths[kind] = strings.Fields(attributes)
		}
	}
	return paths
}

var connectionName = lazy.Regexp(`^[a-z0-9-]+:[a-z0-9-]+:[a-z0-9-]+$`)

// addresses returns the hosts under which clients reach the resource.
func (a attributes) addresses() []string {
	hosts := a.hostsAt(endpointPaths)
	if (a.kind == "azurerm_eventhub_namespace" || a.kind == "azurerm_servicebus_namespace") && a.text("name") != "" {
		// State may have this host only inside a connection string, which is sensitive.
		hosts = append(hosts, a.hostOf(a.text("name")+".servicebus.windows.net"))
	}
	for _, host := range hosts {
		name, ending, _ := strings.Cut(host, ".")
		for _, other := range otherEndings["."+ending] {
			hosts = append(hosts, name+other)
		}
	}
	return distinctHosts(hosts)
}

// otherEndings holds, for the ending of a host in state, those under which Azure serves the same resource.
var otherEndings = map[string][]string{
	".documents.azure.com": {
		".mongo.cosmos.azure.com", ".cassandra.cosmos.azure.com", ".gremlin.cosmos.azure.com",
		".table.cosmos.azure.com",
	},
	".postgres.database.azure.com": {".privatelink.postgres.database.azure.com"},
	".mysql.database.azure.com":    {".privatelink.mysql.database.azure.com"},
	".database.windows.net":        {".privatelink.database.windows.net"},
	".redis.cache.windows.net":     {".privatelink.redis.cache.windows.net"},
}

func (a attributes) hostsAt(table map[string][]string) (hosts []string) {
	// Other DNS records, such as TXT and MX, are no host's.
	record, _ := a.values["type"].(string)
	if targetPaths[a.kind] != nil && !slices.Contains([]string{"", "A", "AAAA", "CNAME"}, record) {
		return nil
	}
	for _, path := range table[a.kind] {
		for _, text := range textsAt(a.values, path) {
			switch queue := refs.QueueAddress(text); {
			case !a.secrets.allow(text) && !strings.Contains(text, ","):
			case a.kind == "aws_sqs_queue":
				hosts = append(hosts, queue)
			case path == "connection_name" && connectionName().MatchString(text):
				hosts = append(hosts, text)
			case !a.secrets.has(text) && !strings.Contains(text, "@"):
				for endpoint := range strings.SplitSeq(text, ",") {
					hosts = append(hosts, a.hostOf(strings.TrimPrefix(strings.TrimSuffix(endpoint, "."), "dualstack.")))
				}
			}
		}
	}
	return distinctHosts(slices.DeleteFunc(hosts, func(host string) bool {
		ip, err := netip.ParseAddr(host)
		return err == nil && !ip.IsGlobalUnicast()
	}))
}

// textsAt returns the strings at a dotted path.
func textsAt(value any, path string) (texts []string) {
	switch value := value.(type) {
	case string:
		if path == "" {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsAt(item, path)...)
		}
	case map[string]any:
		if name, rest, _ := strings.Cut(path, "."); name != "" {
			return textsAt(value[name], rest)
		}
	}
	return texts
}

func distinctHosts(hosts []string) []string {
	for i, host := range hosts {
		hosts[i] = strings.ToLower(host)
	}
	return sets.NonZero(hosts)
}
