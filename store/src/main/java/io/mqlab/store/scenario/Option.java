package io.mqlab.store.scenario;

import io.mqlab.api.Names;
import io.mqlab.api.scenario.FaultKind;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names that flags and scenario files share. */
public enum Option {
  MODE("bench|verify|stress", "The kind of run."),
  TARGET("TARGET", "A broker for mqlab to start, or the URL of a running cluster."),
  NAME("TEXT", "The run's name, for its folder and report."),
  PLUGIN("JAR", "A plug-in of your own, which adds targets. Its code runs with your rights."),
  WORKLOAD(
      "NAME",
      "In verify: queue, set, register, transactions or a plug-in's own. Default: the target's"
          + " first."),
  NODES("N", "Brokers to start. Default: 1 in bench, 3 in verify, more if a fault needs them."),
  CONTROLLERS("N", "Controllers on nodes of their own. Default: they share the brokers' nodes."),
  BROKER_VERSION("VERSION", "The release to fetch and start."),
  BROKER_HOME("DIR", "Start your own build of the broker."),
  BROKER_CONFIG(
      "FILE", "Start a cluster like the one that this file configures. It may be repeated."),
  LIKE(
      "NAME",
      "The topic or queue of --broker-config that the run stands for. Default: the least safe."),
  DATA_DIR("DIR", "Where started nodes keep their data during the run. Default: mqlab's cache."),
  TIMEOUTS(
      "short|stock|frantic", "Failure detection. Default: short when verify starts the cluster."),
  TLS("true|false", "Clients reach the started cluster over TLS, to show what it costs."),
  HOSTS(
      "HOST[,...]",
      "Machines to reach over SSH: one for each node to start, or those of your cluster."),
  HOSTS_FILE("FILE", "As --hosts, one a line."),
  COORDINATOR_HOSTS(
      "HOST[,...]",
      "Those of your cluster's controllers or name servers, which only partitions touch."),
  STOP_COMMAND("COMMAND", "What stops your cluster's service on a host, for the restart faults."),
  START_COMMAND("COMMAND", "What starts it again."),
  PID_COMMAND("COMMAND", "What prints its process id, for kills and pauses."),
  ALLOW_FAULTS("true|false", "Let faults strike the cluster that you run, and all who use it."),
  SSH_CONFIG("FILE", "An OpenSSH configuration to use in place of ~/.ssh/config."),
  JMX("HOST:PORT[,...]", "Where the metrics of your cluster's brokers are."),
  MANAGEMENT_URL("URL", "The HTTP API of your cluster, for its metrics."),
  CONFIG("FILE", "Your application's settings: client properties, Spring Boot's or librdkafka's."),
  CONFIG_FORMAT("NAME", "Whose the file is, if its names fit both: java (default) or librdkafka."),
  PROFILE("NAME[,NAME]", "The active Spring profiles. Default: those that the file makes active."),
  JAAS_FILE("FILE", "A JAAS file with the clients' login."),
  CLIENT_JAR("JAR", "A jar that the clients' login needs. Its code runs with your rights."),
  TOPIC("NAME", "Use this existing topic, and leave it in place."),
  ALLOW_OTHER_CONSUMERS(
      "true|false", "Write to --topic though other groups read it. They will get test messages."),
  TOPICS("N", "Topics to create. Default: 1."),
  PARTITIONS("N", "Partitions in each topic. Default: 1 in verify, one a consumer in bench."),
  REPLICAS("N", "Replicas of each partition. Default: 3, or as many as there are nodes."),
  DURATION("TIME", "How long to send after the warm-up. Default: 30s in bench, 10s in verify."),
  MESSAGES("N", "Stop after this many messages, warm-up included."),
  WARMUP("TIME", "Load that is measured apart. Default: 5s in a timed bench, else none."),
  RATE("N|max", "Messages a second, over all producers. Default: 10k in bench, 200 in verify."),
  SIZE("SIZE", "Bytes in each message. Default: 1KiB in bench, 100B in verify."),
  COMPRESSIBILITY("0..1", "The share of each message that compresses away. Default: 0."),
  CONTENT("random|json", "What generated messages hold: random bytes (default), or JSON events."),
  PAYLOAD_FILE("FILE", "Send this file's lines in turn, unaltered."),
  BACKLOG("SIZE", "Send this much before the consumers start, and time how they catch up."),
  KEYS("N", "Distinct message keys; 0 sends none."),
  CLIENT("official|wire", "What sends: the broker's library (default), or in bench a faster path."),
  PRODUCERS("N", "Producers; may be 0 in bench. Default: 1 in bench, 4 in verify."),
  CONSUMERS("N", "Consumers in each group; may be 0 in bench. Default: 1 in bench, 2 in verify."),
  GROUPS("N", "Consumer groups, each of which reads every message. Default: 1."),
  CONCURRENCY("N", "Clients in a workload other than the queue. Default: 6, or two for each node."),
  PROCESSING_TIME("TIME", "How long a consumer takes over each message. Default: no time."),
  FAULT("NAME[,NAME]", "Faults, each injected at least once: " + faultNames() + "."),
  FAULT_DURATION("TIME", "Each fault's length. Default: on a leader, until a failover is seen."),
  FAULT_INTERVAL("TIME", "Quiet time before each fault. Default: 5s in bench, 3s in verify."),
  FAULT_OVERLAP("N", "How many faults may be in force at once. Default: 1."),
  TIMELINE("STEP[,STEP]", "Exact faults: 'at 5s cut the leader, at 17s heal, then restart it'."),
  PACKET_LOSS("SHARE", "What the fault packet-loss drops. Default: 20%%."),
  BANDWIDTH("SIZE", "What the fault slow-link lets through each second. Default: 16KiB."),
  TO_VERSION("VERSION", "The release that the fault rolling-restart moves the nodes to."),
  TO_HOME("DIR", "As --to-version, for your own build."),
  GUARANTEE("NAME", "What counts as a violation: at-least-once (default), ordered, exactly-once."),
  SLO("LIMIT", "A latency limit, such as 'p99<50ms' (end to end) or 'publish.p99<10ms'."),
  DRAIN_TIMEOUT("TIME", "The longest wait for the last answers, and for the drain. Default: 60s."),
  SEED("N", "The seed of every random choice."),
  OUT("DIR", "The run folder, new or empty. Default: mqlab-runs/<time>-<name>.");

  /** Options that describe a cluster for mqlab to start. */
  static final Set<Option> STARTED_ONLY =
      Collections.unmodifiableSet(
          EnumSet.of(
              NODES, CONTROLLERS, BROKER_VERSION, BROKER_HOME, BROKER_CONFIG, LIKE, DATA_DIR, TLS));

  private final String label;
  private final String description;

  Option(String label, String description) {
    this.label = label;
    this.description = description;
  }

  public String key() {
    return Names.of(this);
  }

  public String label() {
    return label;
  }

  public String description() {
    return description;
  }

  /** Whether it takes several values, which are kept joined by its {@link #separator}. */
  public boolean repeatable() {
    return this == FAULT
        || this == TIMELINE
        || this == SLO
        || this == JMX
        || this == BROKER_CONFIG
        || this == PROFILE
        || this == CLIENT_JAR
        || this == HOSTS
        || this == COORDINATOR_HOSTS;
  }

  /** A path may have a comma in it. */
  public String separator() {
    return isPath() ? "\n" : ",";
  }

  /** Whether its flag stands alone. */
  public boolean isSwitch() {
    return label.equals("true|false");
  }

  /**
   * Whether it grants something, which a file that came from elsewhere must not do for the user.
   */
  boolean flagOnly() {
    return this == SSH_CONFIG || this == ALLOW_FAULTS || this == ALLOW_OTHER_CONSUMERS;
  }

  boolean isPath() {
    return label.equals("DIR") || label.equals("FILE") || label.equals("JAR");
  }

  /** The value of an option that {@link #isPath}, with each of its paths changed. */
  String mapPaths(String text, UnaryOperator<String> change) {
    return (repeatable() ? Stream.of(text.split(separator(), -1)) : Stream.of(text))
        .map(change)
        .collect(Collectors.joining(separator()));
  }

  /** Whether the two say the same thing in different ways, so that only one can be given. */
  boolean excludes(Option other) {
    return replaces(other) || other.replaces(this);
  }

  private boolean replaces(Option other) {
    return switch (this) {
      case TIMELINE ->
          other == FAULT
              || other == FAULT_INTERVAL
              || other == FAULT_OVERLAP
              || other == FAULT_DURATION;
      case HOSTS_FILE -> other == HOSTS;
      case TO_HOME -> other == TO_VERSION;
      case BACKLOG -> other == MESSAGES;
      case BROKER_HOME -> other == BROKER_VERSION;
      case TOPIC -> other == TOPICS || other == PARTITIONS || other == REPLICAS;
      case PAYLOAD_FILE -> other == SIZE || other == COMPRESSIBILITY || other == CONTENT;
      default -> false;
    };
  }

  private static String faultNames() {
    return Stream.of(FaultKind.values()).map(Names::of).collect(Collectors.joining(", "));
  }
}
