package io.mqlab.rabbitmq.settings;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.Io;
import io.mqlab.api.Names;
import io.mqlab.api.scenario.ClusterSpec;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Setting;
import io.mqlab.api.scenario.Timeouts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The part of {@code rabbitmq.conf} that is the user's to change. */
public record ServerSettings(Scenario scenario, ServerVersion version) {
  /** mqlab's own name for enabling {@code rabbitmq_management}. */
  static final String MANAGEMENT = "management-plugin";

  public static final String TICK_TIME = "net_ticktime";
  public static final String PARTITIONS = "cluster_partition_handling";
  private static final String DISCONNECTED_CONSUMER = "consumer_disconnected_timeout";
  private static final String WATERMARK = "vm_memory_high_watermark.";
  private static final Pattern MAPPING = Pattern.compile("(?m)^\\{mapping,\\s*\"([^\"]+)\"");
  // These would open a node to other machines, move its files, or lock mqlab out.
  private static final Pattern RESERVED =
      Pattern.compile(
          "(listeners|cluster_formation|distribution|definitions|loopback_users|auth_backends"
              + "|default_(user|pass|vhost|permissions|policies|user_tags)|load_definitions"
              + "|log\\.(dir|file|syslog)|raft\\.data_dir|ssl_options\\.(ca)?(cert|key)(file)?"
              + "|stream\\.replication\\.port_range"
              + "|management\\.(tcp|ssl|listener|load_definitions|http_log_dir))(\\..*)?");
  // The schema still takes these, and the server no longer reads them.
  private static final Map<String, String> IGNORED_FROM =
      Map.of(
          "mirroring_sync_batch_size",
          "4.0",
          "mirroring_sync_max_throughput",
          "4.0",
          "vm_memory_high_watermark_paging_ratio",
          "4.0",
          PARTITIONS,
          "4.3");

  /** What can be refused without the server's files. */
  public static void check(Scenario scenario) {
    scenario.settings().check(Scope.BROKER, ServerSettings::checkForm);
    for (Setting setting : scenario.settings().all()) {
      if (setting.scope() == Scope.BROKER && setting.key().equals(MANAGEMENT)) {
        ValueFormat.FLAG.read(setting);
      } else if (setting.scope() == Scope.BROKER && setting.key().equals(TICK_TIME)) {
        ValueFormat.whole(1, 86_400).read(setting);
      }
    }
  }

  private static void checkForm(Setting setting) {
    refuseIf(
        RESERVED.matcher(setting.key()).matches(),
        setting.name() + " cannot be set: mqlab lays out the nodes' addresses, files and users.");
    refuseIf(
        !setting.value().matches("[^\\p{Cntrl}#]+"),
        setting.name() + " needs a value on one line, with no '#'.");
  }

  public boolean management() {
    return (Boolean)
        ValueFormat.FLAG.read(
            scenario.settings().in(Scope.BROKER).getOrDefault(MANAGEMENT, "false"));
  }

  /** Holds the names to those that this very release defines. */
  public void checkAgainst(Function<List<String>, List<Path>> schemasOf) {
    Set<String> shared = names(schemasOf);
    scenario
        .settings()
        .check(
            Scope.BROKER,
            setting -> {
              // Only that node may have the management plug-in.
              String node = setting.node();
              checkName(
                  setting,
                  node == null
                      ? shared
                      : new ServerSettings(scenario.onNode(node), version).names(schemasOf));
            });
  }

  private Set<String> names(Function<List<String>, List<Path>> schemasOf) {
    Set<String> names = new TreeSet<>(Set.of(MANAGEMENT));
    for (Path schema :
        schemasOf.apply(
            management()
                ? List.of("rabbit", "rabbitmq_management", "rabbitmq_management_agent")
                : List.of("rabbit"))) {
      MAPPING
          .matcher(Io.attempt("read " + schema, () -> Files.readString(schema)))
          .results()
          .forEach(it -> names.add(it.group(1)));
    }
    return names;
  }

  private void checkName(Setting setting, Set<String> names) {
    if (names.stream()
        .map(it -> it.replace(".", "\\.").replaceAll("\\$\\w+", "[\\\\w-]+"))
        .noneMatch(setting.key()::matches)) {
      throw Names.unknown("setting of RabbitMQ " + version, setting.key(), names);
    }
    String ignoredFrom = IGNORED_FROM.get(setting.key());
    // A file is given whole, and this release ignores what the user's would.
    if (ignoredFrom != null && !setting.borrowed() && version.atLeast(ignoredFrom)) {
      throw version.refusal(
          "%s: %s has had no effect since RabbitMQ %s"
              .formatted(setting.place(), setting.name(), ignoredFrom));
    }
  }

  public Map<String, String> inForce() {
    ClusterSpec cluster = scenario.cluster();
    Map<String, String> given = scenario.settings().in(Scope.BROKER);
    Map<String, String> settings = new TreeMap<>();
    if (cluster.nodes() >= 3 && !version.atLeast("4.3")) {
      // As it ships, a split cluster stays split until someone restarts a node.
      settings.put(PARTITIONS, "pause_minority");
    }
    if (cluster.nodes() > 1 && given.keySet().stream().noneMatch(it -> it.startsWith(WATERMARK))) {
      // Each node would take the whole machine for its own.
      settings.put(
          WATERMARK + "relative", String.format(Locale.ROOT, "%.3f", 0.4 / cluster.nodes()));
    }
    settings.putAll(shortened(cluster.timeouts()));
    if (!version.atLeast("4.3")) {
      settings.remove(DISCONNECTED_CONSUMER);
    }
    given.forEach((key, value) -> settings.put(key, value.strip()));
    settings.remove(MANAGEMENT);
    return settings;
  }

  /** What these time-outs set. It stands over a user's file. */
  public static Map<String, String> shortened(Timeouts timeouts) {
    Map<String, String> settings = new TreeMap<>();
    if (timeouts.shortened()) {
      settings.put(TICK_TIME, "4");
      // For so long, a quorum queue holds back what a consumer on a lost node had.
      settings.put(DISCONNECTED_CONSUMER, "4000");
      settings.put("raft.wal_max_size_bytes", "16000000");
      // A node that starts before the one that stopped last keeps waiting for it.
      settings.put("mnesia_table_loading_retry_limit", "100");
    }
    if (timeouts == Timeouts.FRANTIC) {
      settings.put(TICK_TIME, "2");
      settings.put(DISCONNECTED_CONSUMER, "2000");
      settings.put("raft.wal_max_size_bytes", "65536");
      settings.put("raft.wal_max_batch_size", "16");
      settings.put("raft.segment_max_entries", "64");
      settings.put("raft.snapshot_chunk_size", "4096");
      settings.put("queue_index_embed_msgs_below", "0");
    }
    return settings;
  }

  /** How often Raft asks whether a node is still there, which 3.10 has no plainer name for. */
  public Optional<String> advanced() {
    Timeouts timeouts = scenario.cluster().timeouts();
    return !timeouts.shortened()
            || inForce().containsKey("raft.adaptive_failure_detector.poll_interval")
        ? Optional.empty()
        : Optional.of(
            "{aten, [{poll_interval, " + (timeouts == Timeouts.FRANTIC ? 250 : 1000) + "}]}");
  }
}
