package io.mqlab.store.scenario;

import io.mqlab.api.Names;
import io.mqlab.lab.fault.FaultOption;
import io.mqlab.lab.fault.Faults;
import io.mqlab.lab.fault.PacketLoss;
import io.mqlab.lab.fault.SlowLink;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that flags and scenario files share. */
@SuppressWarnings("ImmutableEnumChecker") // A fault option's parser has no state.
public enum Option {
  MODE(Kind.LOAD, ValueType.MODE, "The kind of run."),
  TARGET(
      Kind.SETTING,
      ValueType.TARGET,
      "A broker for mqlab to start, or the URL of a running cluster."),
  NAME(Kind.INCIDENTAL, ValueType.RUN_NAME, "The run's name, for its folder and report."),
  PLUGIN(
      Kind.SETTING,
      ValueType.JAR,
      "A plug-in of your own, which adds targets. Its code runs with your rights."),
  WORKLOAD(
      Kind.LOAD,
      ValueType.NAME,
      "In verify: queue, set, register, transactions or a plug-in's own. Default: the target's"
          + " first."),
  NODES(
      Kind.SETTING,
      ValueType.COUNT,
      "Brokers to start. Default: 1 in bench, 3 in verify, more if a fault needs them."),
  CONTROLLERS(
      Kind.SETTING,
      ValueType.COUNT,
      "Controllers on nodes of their own. Default: they share the brokers' nodes."),
  BROKER_VERSION(Kind.SETTING, ValueType.VERSION, "The release to fetch and start."),
  BROKER_HOME(Kind.SETTING, ValueType.DIR, "Start your own build of the broker."),
  BROKER_CONFIG(
      Kind.SETTING,
      ValueType.FILE,
      "Start a cluster like the one that this file configures. It may be repeated."),
  LIKE(
      Kind.SETTING,
      ValueType.NAME,
      "The topic or queue of --broker-config that the run stands for. Default: the least safe."),
  DATA_DIR(
      Kind.SETTING,
      ValueType.DIR,
      "Where started nodes keep their data during the run. Default: mqlab's cache."),
  TIMEOUTS(
      Kind.SETTING,
      ValueType.TIMEOUTS,
      "Failure detection. Default: short when verify starts the cluster."),
  TLS(
      Kind.SETTING,
      ValueType.SWITCH,
      "Clients reach the started cluster over TLS, to show what it costs."),
  HOSTS(
      Kind.SETTING,
      ValueType.HOSTS,
      "Machines to reach over SSH: one for each node to start, or those of your cluster."),
  HOSTS_FILE(Kind.SETTING, ValueType.FILE, "As --hosts, one a line."),
  COORDINATOR_HOSTS(
      Kind.SETTING,
      ValueType.HOSTS,
      "Those of your cluster's controllers or name servers, which only partitions touch."),
  STOP_COMMAND(
      Kind.SETTING,
      ValueType.COMMAND,
      "What stops your cluster's service on a host, for the restart faults."),
  START_COMMAND(Kind.SETTING, ValueType.COMMAND, "What starts it again."),
  PID_COMMAND(Kind.SETTING, ValueType.COMMAND, "What prints its process id, for kills and pauses."),
  ALLOW_FAULTS(
      Kind.SETTING,
      ValueType.SWITCH,
      "Let faults strike the cluster that you run, and all who use it."),
  SSH_CONFIG(
      Kind.SETTING, ValueType.FILE, "An OpenSSH configuration to use in place of ~/.ssh/config."),
  JMX(Kind.SETTING, ValueType.ADDRESSES, "Where the metrics of your cluster's brokers are."),
  MANAGEMENT_URL(
      Kind.SETTING, ValueType.HTTP_URL, "The HTTP API of your cluster, for its metrics."),
  CONFIG(
      Kind.SETTING,
      ValueType.FILE,
      "Your application's settings: client properties, Spring Boot's or librdkafka's."),
  CONFIG_FORMAT(
      Kind.SETTING,
      ValueType.NAME,
      "Whose the file is, if its names fit both: java (default) or librdkafka."),
  PROFILE(
      Kind.SETTING,
      ValueType.NAMES,
      "The active Spring profiles. Default: those that the file makes active."),
  JAAS_FILE(Kind.SETTING, ValueType.FILE, "A JAAS file with the clients' login."),
  CLIENT_JAR(
      Kind.SETTING,
      ValueType.JAR,
      "A jar that the clients' login needs. Its code runs with your rights."),
  TOPIC(Kind.LOAD, ValueType.NAME, "Use this existing topic, and leave it in place."),
  ALLOW_OTHER_CONSUMERS(
      Kind.SETTING,
      ValueType.SWITCH,
      "Write to --topic though other groups read it. They will get test messages."),
  TOPICS(Kind.LOAD, ValueType.COUNT, "Topics to create. Default: 1."),
  PARTITIONS(
      Kind.LOAD,
      ValueType.COUNT,
      "Partitions in each topic. Default: 1 in verify, one a consumer in bench."),
  REPLICAS(
      Kind.SETTING,
      ValueType.COUNT,
      "Replicas of each partition. Default: 3, or as many as there are nodes."),
  DURATION(
      Kind.LOAD,
      ValueType.POSITIVE_TIME,
      "How long to send after the warm-up. Default: 30s in bench, 10s in verify."),
  MESSAGES(Kind.LOAD, ValueType.COUNT, "Stop after this many messages, warm-up included."),
  WARMUP(
      Kind.LOAD,
      ValueType.TIME,
      "Load that is measured apart. Default: 5s in a timed bench, else none."),
  RATE(
      Kind.LOAD,
      ValueType.RATE,
      "Messages a second, over all producers. Default: 10k in bench, 200 in verify."),
  SIZE(
      Kind.LOAD,
      ValueType.MESSAGE_SIZE,
      "Bytes in each message. Default: 1KiB in bench, 100B in verify."),
  COMPRESSIBILITY(
      Kind.LOAD, ValueType.SHARE, "The share of each message that compresses away. Default: 0."),
  CONTENT(
      Kind.LOAD,
      ValueType.CONTENT,
      "What generated messages hold: random bytes (default), or JSON events."),
  PAYLOAD_FILE(Kind.LOAD, ValueType.FILE, "Send this file's lines in turn, unaltered."),
  BACKLOG(
      Kind.LOAD,
      ValueType.SIZE,
      "Send this much before the consumers start, and time how they catch up."),
  KEYS(Kind.LOAD, ValueType.COUNT, "Distinct message keys; 0 sends none."),
  CLIENT(
      Kind.LOAD,
      ValueType.CLIENT,
      "What sends: the broker's library (default), or in bench a faster path."),
  PRODUCERS(
      Kind.LOAD,
      ValueType.COUNT,
      "Producers; may be 0 in bench. Default: 1 in bench, 4 in verify."),
  CONSUMERS(
      Kind.LOAD,
      ValueType.COUNT,
      "Consumers in each group; may be 0 in bench. Default: 1 in bench, 2 in verify."),
  GROUPS(
      Kind.LOAD,
      ValueType.COUNT,
      "Consumer groups, each of which reads every message. Default: 1."),
  CONCURRENCY(
      Kind.LOAD,
      ValueType.COUNT,
      "Clients in a workload other than the queue. Default: 6, or two for each node."),
  PROCESSING_TIME(
      Kind.LOAD,
      ValueType.PROCESSING_TIME,
      "How long a consumer takes over each message. Default: no time."),
  FAULT(
      Kind.LOAD,
      ValueType.FAULTS,
      "Faults, each injected at least once: " + String.join(", ", Faults.names()) + "."),
  FAULT_DURATION(
      Kind.LOAD,
      ValueType.POSITIVE_TIME,
      "Each fault's length. Default: on a leader, until a failover is seen."),
  FAULT_INTERVAL(
      Kind.LOAD,
      ValueType.TIME,
      "Quiet time before each fault. Default: 5s in bench, 3s in verify."),
  FAULT_OVERLAP(Kind.LOAD, ValueType.COUNT, "How many faults may be in force at once. Default: 1."),
  TIMELINE(
      Kind.LOAD,
      ValueType.STEPS,
      "Exact faults: 'at 5s cut the leader, at 17s heal, then restart it'."),
  PACKET_LOSS(PacketLoss.SHARE),
  BANDWIDTH(SlowLink.BANDWIDTH),
  TO_VERSION(
      Kind.LOAD,
      ValueType.VERSION,
      "The release that the fault rolling-restart moves the nodes to."),
  TO_HOME(Kind.LOAD, ValueType.DIR, "As --to-version, for your own build."),
  GUARANTEE(
      Kind.SETTING,
      ValueType.GUARANTEE,
      "What counts as a violation: at-least-once (default), ordered, exactly-once."),
  SLO(
      Kind.SETTING,
      ValueType.SLOS,
      "A latency limit, such as 'p99<50ms' (end to end) or 'publish.p99<10ms'."),
  DRAIN_TIMEOUT(
      Kind.SETTING,
      ValueType.POSITIVE_TIME,
      "The longest wait for the last answers, and for the drain. Default: 60s."),
  SEED(Kind.INCIDENTAL, ValueType.SEED, "The seed of every random choice."),
  OUT(
      Kind.INCIDENTAL,
      ValueType.DIR,
      "The run folder, new or empty. Default: mqlab-runs/<time>-<name>.");

  /** Options that describe a cluster for mqlab to start. */
  static final Set<Option> STARTED_ONLY =
      Collections.unmodifiableSet(
          EnumSet.of(
              NODES, CONTROLLERS, BROKER_VERSION, BROKER_HOME, BROKER_CONFIG, LIKE, DATA_DIR, TLS));

  /** What it means when two runs differ in an option. */
  public enum Kind {
    /** The work or the faults differ, so the figures are not alike. */
    LOAD,
    /** The same work was put to another cluster or client, or judged otherwise. */
    SETTING,
    /** The runs are still repeats of each other. */
    INCIDENTAL
  }

  private final Kind kind;
  private final ValueType type;
  private final String description;
  private final @Nullable FaultOption<?> ofFault;

  Option(Kind kind, ValueType type, String description) {
    this.kind = kind;
    this.type = type;
    this.description = description;
    this.ofFault = null;
  }

  /** One that a fault defines. */
  Option(FaultOption<?> option) {
    this.kind = Kind.LOAD;
    this.type = ValueType.NAME;
    this.description = (option.help() + " Default: " + option.fallback() + ".").replace("%", "%%");
    this.ofFault = option;
  }

  Optional<FaultOption<?>> ofFault() {
    return Optional.ofNullable(ofFault);
  }

  public String key() {
    return Names.of(this);
  }

  public Kind kind() {
    return kind;
  }

  ValueType type() {
    return type;
  }

  public String label() {
    return ofFault != null ? ofFault.label() : type.label;
  }

  /**
   * What the text means: {@code 10k} and {@code 10000} are equal.
   *
   * @throws BadInputException if the option takes no such value
   */
  public Object read(String text) {
    if (ofFault != null) {
      return ofFault.parser().apply(text);
    }
    return type.isList() ? OptionReader.commaSeparated(type::read).apply(text) : type.read(text);
  }

  public String description() {
    return description;
  }

  /** Whether it takes several values, which are kept joined by its {@link #separator}. */
  public boolean repeatable() {
    return type.isList() || this == BROKER_CONFIG || this == CLIENT_JAR;
  }

  /** A path may have a comma in it. */
  public String separator() {
    return isPath() ? "\n" : ",";
  }

  /** Whether its flag stands alone. */
  public boolean isSwitch() {
    return type == ValueType.SWITCH;
  }

  /**
   * Whether it grants something, which a file that came from elsewhere must not do for the user.
   */
  boolean flagOnly() {
    return this == SSH_CONFIG || this == ALLOW_FAULTS || this == ALLOW_OTHER_CONSUMERS;
  }

  boolean isPath() {
    return type.isPath();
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
}
