package io.mqlab.store.scenario;

import static io.mqlab.store.scenario.Option.Kind.INCIDENTAL;
import static io.mqlab.store.scenario.Option.Kind.LOAD;
import static io.mqlab.store.scenario.Option.Kind.SETTING;
import static io.mqlab.store.scenario.Option.Trait.APP_ONLY;
import static io.mqlab.store.scenario.Option.Trait.BROKERS_ONLY;
import static io.mqlab.store.scenario.Option.Trait.CLIENT_FILE;
import static io.mqlab.store.scenario.Option.Trait.CODE;
import static io.mqlab.store.scenario.Option.Trait.COMMAND;
import static io.mqlab.store.scenario.Option.Trait.FLAG_ONLY;
import static io.mqlab.store.scenario.Option.Trait.OWN_CLIENTS;
import static io.mqlab.store.scenario.Option.Trait.QUEUE_ONLY;
import static io.mqlab.store.scenario.Option.Trait.SECRET;
import static io.mqlab.store.scenario.Option.Trait.STARTED_ONLY;
import static io.mqlab.store.scenario.Option.Trait.USERS_HOSTS_ONLY;
import static io.mqlab.store.scenario.ValueType.command;
import static io.mqlab.store.scenario.ValueType.count;
import static io.mqlab.store.scenario.ValueType.linesOf;
import static io.mqlab.store.scenario.ValueType.listOf;
import static io.mqlab.store.scenario.ValueType.onOrOff;
import static io.mqlab.store.scenario.ValueType.oneOf;
import static io.mqlab.store.scenario.ValueType.path;
import static io.mqlab.store.scenario.ValueType.paths;
import static io.mqlab.store.scenario.ValueType.positiveTime;
import static io.mqlab.store.scenario.ValueType.single;
import static io.mqlab.store.scenario.ValueType.text;
import static io.mqlab.store.scenario.ValueType.time;

import io.mqlab.ability.Durability;
import io.mqlab.api.Names;
import io.mqlab.api.Units;
import io.mqlab.api.scenario.AfterUpgrade;
import io.mqlab.api.scenario.App;
import io.mqlab.api.scenario.ClientKind;
import io.mqlab.api.scenario.Delay;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Slo;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.api.scenario.Step;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.Guarantee;
import io.mqlab.lab.fault.FaultOption;
import io.mqlab.lab.fault.Faults;
import io.mqlab.lab.fault.LinkDelay;
import io.mqlab.lab.fault.PacketLoss;
import io.mqlab.lab.fault.RequestFault;
import io.mqlab.lab.fault.SlowLink;
import io.mqlab.store.scenario.ValueType.Shape;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names that flags and scenario files share. Its definition here is all that makes an option's
 * flag, key, help, check and default. {@link ResolvedScenario#get} then gives its value.
 */
@SuppressWarnings("ImmutableEnumChecker") // A parser has no state.
public enum Option {
  MODE(LOAD, oneOf(Mode.class, "mode"), "The kind of run."),
  TARGET(
      SETTING,
      text("TARGET"),
      "A broker for mqlab to start, or the URL of a running cluster.",
      SECRET),
  NAME(
      INCIDENTAL, single("TEXT", ValueType::runName), "The run's name, for its folder and report."),
  PLUGIN(
      SETTING,
      path("JAR"),
      "A plug-in of your own, which adds targets. Its code runs with your rights.",
      CODE),
  WORKLOAD(
      LOAD,
      text("NAME"),
      "In verify: queue, set, register, transactions or a plug-in's own. Default: the target's"
          + " first."),
  NODES(
      SETTING,
      count(1, ClusterResolver.MOST_NODES),
      "Brokers to start. Default: 1 in bench, 3 in verify, more if a fault needs them.",
      STARTED_ONLY),
  CONTROLLERS(
      SETTING,
      count(0, 5).or("0"),
      "Controllers on nodes of their own; with 0 they share the brokers' nodes.",
      STARTED_ONLY,
      BROKERS_ONLY),
  ZONES(
      SETTING,
      count(1, ClusterResolver.MOST_NODES),
      "Zones to spread the nodes and replicas over. Default: none, or 3 if a fault or a delay needs"
          + " them.",
      STARTED_ONLY),
  ZONE_DELAY(
      SETTING,
      single("TIME[+-TIME]", Delay::parse).or("0ms"),
      "The one-way delay between zones, with any jitter: 15ms or 15ms+-2ms.",
      STARTED_ONLY),
  CLIENT_DELAY(
      SETTING,
      single("TIME[+-TIME]", Delay::parse).or("0ms"),
      "The one-way delay between the clients and every node, with any jitter.",
      STARTED_ONLY),
  BROKER_VERSION(SETTING, text("VERSION"), "The release to fetch and start.", STARTED_ONLY),
  BROKER_HOME(SETTING, path("DIR"), "Start your own build of the broker.", STARTED_ONLY),
  BROKER_CONFIG(
      SETTING,
      paths("FILE"),
      "Start a cluster like the one that this file configures. It may be repeated.",
      STARTED_ONLY),
  LIKE(
      SETTING,
      text("NAME"),
      "The topic or queue of --broker-config that the run stands for. Default: the least safe.",
      STARTED_ONLY),
  DATA_DIR(
      SETTING,
      path("DIR"),
      "Where started nodes keep their data during the run. Default: mqlab's cache.",
      STARTED_ONLY),
  TIMEOUTS(
      SETTING,
      oneOf(Timeouts.class, "time-outs"),
      "Failure detection. Default: short when verify starts the cluster."),
  TLS(
      SETTING,
      onOrOff(),
      "Clients reach the started cluster over TLS, to show what it costs.",
      STARTED_ONLY,
      BROKERS_ONLY,
      OWN_CLIENTS),
  HOSTS(
      SETTING,
      listOf("HOST[,...]", SshHost::parse),
      "Machines to reach over SSH: one for each node to start, or those of your cluster.",
      OWN_CLIENTS),
  HOSTS_FILE(SETTING, path("FILE"), "As --hosts, one a line.", OWN_CLIENTS),
  COORDINATOR_HOSTS(
      SETTING,
      listOf("HOST[,...]", SshHost::parse),
      "Those of your cluster's controllers or name servers, which only partitions touch.",
      USERS_HOSTS_ONLY),
  STOP_COMMAND(
      SETTING,
      text("COMMAND"),
      "What stops your cluster's service on a host, for the restart faults.",
      USERS_HOSTS_ONLY,
      SECRET),
  START_COMMAND(SETTING, text("COMMAND"), "What starts it again.", USERS_HOSTS_ONLY, SECRET),
  PID_COMMAND(
      SETTING,
      text("COMMAND"),
      "What prints its process id, for kills and pauses.",
      USERS_HOSTS_ONLY,
      SECRET),
  ALLOW_FAULTS(
      SETTING,
      onOrOff(),
      "Let faults strike the cluster that you run, and all who use it.",
      USERS_HOSTS_ONLY,
      FLAG_ONLY),
  SSH_CONFIG(
      SETTING,
      path("FILE"),
      "An OpenSSH configuration to use in place of ~/.ssh/config.",
      FLAG_ONLY),
  JMX(
      SETTING,
      listOf("HOST:PORT[,...]", ValueType::address),
      "Where the metrics of your cluster's brokers are.",
      BROKERS_ONLY),
  MANAGEMENT_URL(
      SETTING,
      single("URL", ValueType::httpUrl),
      "The HTTP API of your cluster, for its metrics.",
      BROKERS_ONLY,
      SECRET),
  CONFIG(
      SETTING,
      path("FILE"),
      "Your application's settings: client properties, Spring Boot's or librdkafka's.",
      CLIENT_FILE,
      OWN_CLIENTS),
  CONFIG_FORMAT(
      SETTING,
      text("NAME"),
      "Whose the file is, if its names fit both: java (default) or librdkafka.",
      CLIENT_FILE,
      OWN_CLIENTS),
  PROFILE(
      SETTING,
      listOf("NAME[,NAME]", String::strip),
      "The active Spring profiles. Default: those that the file makes active.",
      CLIENT_FILE,
      OWN_CLIENTS),
  JAAS_FILE(
      SETTING, path("FILE"), "A JAAS file with the clients' login.", CLIENT_FILE, OWN_CLIENTS),
  CLIENT_JAR(
      SETTING,
      paths("JAR"),
      "A jar that the clients' login needs. Its code runs with your rights.",
      CODE,
      OWN_CLIENTS),
  TOPIC(
      LOAD,
      text("NAME"),
      "Use this existing topic, and leave it in place.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  ALLOW_OTHER_CONSUMERS(
      SETTING,
      onOrOff(),
      "Write to --topic though other groups read it. They will get test messages.",
      QUEUE_ONLY,
      FLAG_ONLY,
      OWN_CLIENTS),
  TOPICS(
      LOAD,
      count(1, Resolver.MOST_PARTITIONS).or("1"),
      "Topics to create.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  PARTITIONS(
      LOAD,
      count(1, Resolver.MOST_PARTITIONS),
      "Partitions in each topic. Default: 1 in verify, one a consumer in bench, 3 with --app.",
      BROKERS_ONLY),
  REPLICAS(
      SETTING,
      count(1, ClusterResolver.MOST_NODES),
      "Replicas of each partition. Default: 3, or as many as there are nodes.",
      BROKERS_ONLY),
  DURABILITY(
      SETTING,
      oneOf(Durability.Level.class, "durability"),
      "Give the broker its own settings for this promise: a second copy, or also a sync to disk.",
      BROKERS_ONLY,
      OWN_CLIENTS),
  APP(
      LOAD,
      command(),
      "Test your application: a shell command that starts it. It finds the cluster in"
          + " MQLAB_BOOTSTRAP or {bootstrap}.",
      COMMAND,
      SECRET),
  APP_DIR(
      INCIDENTAL,
      path("DIR"),
      "Where its commands run. Default: the current folder, or the scenario file's.",
      APP_ONLY),
  APP_INSTANCES(
      SETTING, count(1, 16).or("1"), "How many instances of the application run.", APP_ONLY),
  APP_READS(
      LOAD,
      single("NAME", AppResolver::topic),
      "The topic or queue that the application reads.",
      APP_ONLY),
  APP_POST(
      LOAD,
      single("URL", AppResolver::localUrl),
      "Or where it takes HTTP posts, such as http://localhost:{port}/orders.",
      APP_ONLY,
      SECRET),
  APP_WRITES(
      LOAD,
      listOf("NAME[,NAME]", AppResolver::topic),
      "The topics or queues to which it writes its results.",
      APP_ONLY),
  APP_RESULTS(
      LOAD,
      command(),
      "Or a shell command that prints all that it has stored. It is run many times.",
      APP_ONLY,
      COMMAND,
      SECRET),
  APP_DEAD_LETTERS(
      LOAD,
      single("NAME", AppResolver::topic),
      "Where it puts what it gives up on. Those are not lost.",
      APP_ONLY),
  APP_START_TIMEOUT(
      SETTING,
      positiveTime().or("60s"),
      "The longest wait for a first message to come through it.",
      APP_ONLY),
  APP_QUIET(
      SETTING,
      positiveTime().or("15s"),
      "How long its output must be quiet before a missing message counts as lost.",
      APP_ONLY),
  MESSAGE(
      LOAD,
      single("TEXT|@FILE", text -> text).or("{\"id\":\"{id}\"}"),
      "The body of each message for the application. {id} is unique.",
      APP_ONLY,
      SECRET),
  MESSAGE_KEY(LOAD, text("TEXT").or("{id}"), "Each message's key.", APP_ONLY),
  MESSAGE_HEADER(
      LOAD,
      linesOf("'NAME: TEXT'", AppResolver::header),
      "A header of each message. It may be repeated.",
      APP_ONLY,
      SECRET),
  MESSAGE_ID(
      LOAD,
      oneOf(App.IdForm.class, "kind of id").or("text"),
      "What {id} becomes: letters and digits, a number or a UUID.",
      APP_ONLY),
  DURATION(
      LOAD,
      positiveTime(),
      "How long to send after the warm-up. Default: 30s in bench, 10s in verify."),
  MESSAGES(
      LOAD,
      count(1, 10_000_000_000_000L),
      "Stop after this many messages, warm-up included.",
      QUEUE_ONLY),
  WARMUP(
      LOAD,
      time(),
      "Load that is measured apart. Default: 5s in a timed bench, else none.",
      QUEUE_ONLY),
  RATE(
      LOAD,
      single("N|max", ValueType::rate),
      "Messages a second, over all producers. Default: 10k in bench; 200 in verify, or less if"
          + " links have a delay; with --app, max in bench and 30 in verify."),
  SIZE(
      LOAD,
      single("SIZE", ValueType::messageSizes),
      "Bytes in each message, or in verify a range: 100B..64KiB. Default: 1KiB in bench, 100B in"
          + " verify.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  COMPRESSIBILITY(
      LOAD,
      single("0..1", Units::share).or("0"),
      "The share of each message that compresses away.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  CONTENT(
      LOAD,
      oneOf(LoadResolver.Content.class, "content").or("random"),
      "What generated messages hold: random bytes, or JSON events.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  PAYLOAD_FILE(
      LOAD, path("FILE"), "Send this file's lines in turn, unaltered.", QUEUE_ONLY, OWN_CLIENTS),
  BACKLOG(
      LOAD,
      single("SIZE", Units::bytes),
      "Send this much before the consumers start, and time how they catch up.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  KEYS(
      LOAD,
      count(0, Integer.MAX_VALUE),
      "Distinct message keys; 0 sends none.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  CLIENT(
      LOAD,
      oneOf(ClientKind.class, "client").or("official"),
      "The broker's own library, or in bench and stress mqlab's cheaper one.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  CLIENT_VERSION(
      SETTING,
      text("VERSION"),
      "The release of the client library to fetch and run. Default: mqlab's own.",
      BROKERS_ONLY,
      OWN_CLIENTS),
  PRODUCERS(
      LOAD,
      count(0, LoadResolver.MOST_CLIENTS),
      "Producers; may be 0 in bench. Default: 1 in bench, 4 in verify.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  IN_FLIGHT(
      LOAD,
      count(1, 1000).or("1"),
      "In verify, the sends that each producer may have unanswered.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  CONSUMERS(
      LOAD,
      count(0, LoadResolver.MOST_CLIENTS),
      "Consumers in each group; may be 0 in bench. Default: 1 in bench, 2 in verify.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  GROUPS(
      LOAD,
      count(1, LoadResolver.MOST_GROUPS).or("1"),
      "Consumer groups, each of which reads every message.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  CONCURRENCY(
      LOAD,
      count(1, WorkloadResolver.MOST_WORKERS),
      "Clients in a workload other than the queue. Default: 6, or two for each node.",
      OWN_CLIENTS),
  PROCESSING_TIME(
      LOAD,
      time(Duration.ofMinutes(10), "10 minutes").or("0s"),
      "How long a consumer takes over each message.",
      QUEUE_ONLY,
      OWN_CLIENTS),
  FAULT(
      LOAD,
      listOf("NAME[,NAME]", Faults::kind),
      "Faults from the list below, each injected at least once."),
  FAULT_DURATION(
      LOAD, positiveTime(), "Each fault's length. Default: on a leader, until a failover is seen."),
  FAULT_INTERVAL(LOAD, time(), "Quiet time before each fault. Default: 5s in bench, 3s in verify."),
  FAULT_OVERLAP(LOAD, count(1, 5).or("1"), "How many faults may be in force at once."),
  FAULT_TARGET(
      LOAD,
      listOf("ROLE[,ROLE]", FaultResolver::role),
      "Strike a role in place of a random node: leader, follower, controller or coordinator."),
  TIMELINE(
      LOAD,
      listOf("STEP[,STEP]", text -> Step.parse(text, Faults::kind)),
      "Exact faults: 'at 5s cut the leader, at 17s heal, then restart it'."),
  PACKET_LOSS(PacketLoss.SHARE),
  BANDWIDTH(SlowLink.BANDWIDTH),
  REQUEST(RequestFault.REQUEST),
  DELAY(LinkDelay.DELAY),
  TO_VERSION(
      LOAD, text("VERSION"), "The release that the fault rolling-restart moves the nodes to."),
  TO_HOME(LOAD, path("DIR"), "As --to-version, for your own build."),
  AFTER_UPGRADE(
      LOAD,
      oneOf(AfterUpgrade.class, "ending").or("finalize"),
      "What follows once every node runs the new release."),
  GUARANTEE(
      SETTING,
      single("NAME", text -> Names.parse(Guarantee.class, "guarantee", text)).or("at-least-once"),
      "What counts as a violation: at-least-once, ordered, exactly-once.",
      BROKERS_ONLY),
  SLO(
      SETTING,
      listOf("LIMIT", Slo::parse),
      "A latency limit, such as 'p99<50ms' (end to end) or 'publish.p99<10ms'.",
      QUEUE_ONLY),
  DRAIN_TIMEOUT(
      SETTING,
      positiveTime(),
      "The longest wait for the last answers, and for the drain. Default: 60s, or 90s with --app."),
  SEED(INCIDENTAL, single("N", ValueType::seed), "The seed of every random choice."),
  OUT(INCIDENTAL, path("DIR"), "The run folder, new or empty. Default: mqlab-runs/<time>-<name>.");

  /** What it means when two runs differ in an option. */
  public enum Kind {
    /** The work or the faults differ, so the figures are not alike. */
    LOAD,
    /** The same work was put to another cluster or client, or judged otherwise. */
    SETTING,
    /** The runs are still repeats of each other. */
    INCIDENTAL
  }

  /** Where an option applies, and what care its value needs. */
  public enum Trait {
    /** It describes a cluster for mqlab to start. */
    STARTED_ONLY,
    /** It is for a cluster that the user runs, and whose hosts are named. */
    USERS_HOSTS_ONLY,
    /** It means nothing in a workload other than the queue. */
    QUEUE_ONLY,
    /** It means nothing for a system that has no queues. */
    BROKERS_ONLY,
    /** It grants something, which a file that came from elsewhere must not do for the user. */
    FLAG_ONLY,
    /** It names code to run, which needs the user's consent. */
    CODE,
    /** It is a shell command to run here, which needs the user's consent too. */
    COMMAND,
    /** It means nothing without {@link Option#APP}. */
    APP_ONLY,
    /**
     * It is for a run of mqlab's own producers and consumers, and cannot go with an application.
     */
    OWN_CLIENTS,
    /** Its value may hold a password, which must not be saved. */
    SECRET,
    /** It helps to make the clients' settings. Workers get those in its place. */
    CLIENT_FILE
  }

  private final Kind kind;
  private final ValueType type;
  private final String help;
  private final List<Trait> traits;
  private @Nullable FaultOption<?> ofFault;

  Option(Kind kind, ValueType type, String help, Trait... traits) {
    this.kind = kind;
    this.type = type;
    this.help = help;
    this.traits = List.of(traits);
  }

  /** One that a fault defines. */
  Option(FaultOption<?> option) {
    this(LOAD, single(option.label(), option.parser()).or(option.fallback()), option.help());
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

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  public static List<Option> having(Trait trait) {
    return Stream.of(values()).filter(it -> it.is(trait)).toList();
  }

  public String label() {
    return type.label();
  }

  /** As a format string, which is how the command line takes it. */
  public String description() {
    String usual =
        isSwitch() || type.fallback() == null ? "" : " Default: " + type.fallback() + ".";
    return (help + usual).replace("%", "%%");
  }

  /** The default in its definition. Only ask an option that has one. */
  String fallback() {
    return Objects.requireNonNull(type.fallback(), this + " has no fixed default");
  }

  /**
   * What the text means: {@code 10k} and {@code 10000} are equal.
   *
   * @throws BadInputException if the option takes no such value
   */
  public Object read(String text) {
    return switch (type.shape()) {
      case LIST -> OptionReader.commaSeparated(type.parser()).apply(text);
      case LINES -> text.lines().filter(line -> !line.isBlank()).map(type.parser()).toList();
      default -> type.parser().apply(text);
    };
  }

  /** Whether it takes several values, which are kept joined by its {@link #separator}. */
  public boolean repeatable() {
    return List.of(Shape.LIST, Shape.LINES, Shape.PATHS).contains(type.shape());
  }

  /** A path or a header may have a comma in it. */
  public String separator() {
    return isPath() || type.shape() == Shape.LINES ? "\n" : ",";
  }

  /** Whether its flag stands alone. */
  public boolean isSwitch() {
    return type.shape() == Shape.SWITCH;
  }

  boolean isPath() {
    return type.shape() == Shape.PATH || type.shape() == Shape.PATHS;
  }

  /** The paths in the value of an option that {@link #isPath}. */
  Stream<String> splitPaths(String text) {
    return repeatable() ? Stream.of(text.split(separator(), -1)) : Stream.of(text);
  }

  String mapPaths(String text, UnaryOperator<String> change) {
    return splitPaths(text).map(change).collect(Collectors.joining(separator()));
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
              || other == FAULT_TARGET
              || other == FAULT_DURATION;
      case APP_POST -> other == APP_READS || other == MESSAGE_KEY;
      case APP_RESULTS -> other == APP_WRITES;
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
