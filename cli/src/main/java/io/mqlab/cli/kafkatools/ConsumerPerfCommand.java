package io.mqlab.cli.kafkatools;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.kafka.tools.ToolClients;
import io.mqlab.kafka.tools.ToolConsumer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Stands in for Kafka's ConsumerPerformance. */
@Command(
    name = "kafka-consumer-perf-test",
    description = "Kafka's consumer benchmark, with its flags and its output.",
    versionProvider = ToolCommand.ClientVersion.class,
    preprocessor = SingleDashFlags.class,
    footer = {
      "%nExit codes: 0 all read, 1 timed out short, 2 bad usage, 3 interrupted, 4 could not run.",
      "%nExamples:",
      "  mqlab kafka-consumer-perf-test --bootstrap-server localhost:9092 --topic test \\",
      "      --num-records 1000000"
    })
public final class ConsumerPerfCommand extends ToolCommand {
  private static final int MOST_THREADS = 1000;

  @Option(names = "--bootstrap-server", paramLabel = "HOST:PORT", description = "The brokers.")
  private @Nullable String servers;

  @Option(
      names = "--broker-list",
      paramLabel = "HOST:PORT",
      description = "The brokers, if --bootstrap-server is not given.")
  private @Nullable String brokerList;

  @Option(names = "--topic", paramLabel = "NAME", description = "The topic.")
  private @Nullable String topic;

  @Option(names = "--include", paramLabel = "REGEX", description = "Read the topics that match.")
  private @Nullable String include;

  @Option(names = "--num-records", paramLabel = "N", description = "How many records to read.")
  private @Nullable Long records;

  @Option(names = "--messages", paramLabel = "N", description = "The same, as Kafka 3 calls it.")
  private @Nullable Long messages;

  @Option(
      names = "--group",
      paramLabel = "ID",
      description = "The consumer group. Default: perf-consumer- and a random number.")
  private String group = "perf-consumer-" + ThreadLocalRandom.current().nextInt(100_000);

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many consumers share the reading. Default: 1.")
  private int threads = 1;

  @Option(names = "--num-fetch-threads", paramLabel = "N", description = "Has no effect.")
  private @Nullable Integer fetchThreads;

  @Option(
      names = "--from-latest",
      description = "Start at the end of the log, unless the group has a position.")
  private boolean fromLatest;

  @Option(
      names = "--fetch-size",
      paramLabel = "BYTES",
      description = "The most to fetch from a partition at once. Default: 1048576.")
  private int fetchSize = 1 << 20;

  @Option(
      names = "--socket-buffer-size",
      paramLabel = "BYTES",
      description = "The size of the receive buffer. Default: 2097152.")
  private int socketBufferSize = 2 << 20;

  @Option(
      names = "--timeout",
      arity = "0..1",
      fallbackValue = "10000",
      paramLabel = "MS",
      description = "Give up after so long with no record. Default: 10000.")
  private long timeoutMs = 10_000;

  @Option(
      names = "--command-property",
      paramLabel = "NAME=VALUE",
      description = "A consumer property, which overrides the file's. May be repeated.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = {"--command-config", "--consumer.config"},
      paramLabel = "FILE",
      description = "A file of consumer properties.")
  private @Nullable Path config;

  @Option(
      names = "--show-detailed-stats",
      description = "Print a line for each interval and consumer, in place of the summary.")
  private boolean detailed;

  @Option(
      names = "--reporting-interval",
      paramLabel = "MS",
      description = "The length of those intervals. Default: 5000.")
  private long intervalMs = 5000;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "A SimpleDateFormat for times. Default: yyyy-MM-dd HH:mm:ss:SSS.")
  private String dateFormat = "yyyy-MM-dd HH:mm:ss:SSS";

  @Option(names = "--hide-header", description = "Leave out the names of the columns.")
  private boolean hideHeader;

  @Option(names = "--print-metrics", description = "Print each client's metrics at the end.")
  private boolean printMetrics;

  @Override
  int run() {
    require((records == null) != (messages == null), "give one of --num-records and --messages.");
    long wanted = Objects.requireNonNull(records != null ? records : messages);
    require(wanted >= 0, "the number of records must not be negative.");
    require(timeoutMs >= 0, "--timeout must not be negative.");
    require(intervalMs > 0, "--reporting-interval must be above 0.");
    require(
        threads > 0 && threads <= MOST_THREADS,
        "--threads must be from 1 to " + MOST_THREADS + ".");
    BiConsumer<ToolConsumer, IntConsumer> subscription = subscription();
    ConsumerLines lines = new ConsumerLines(this, dateFormat);
    Map<String, String> properties = consumerProperties();
    require(
        threads == 1
            || !properties.getOrDefault("enable.auto.commit", "").strip().equalsIgnoreCase("false"),
        "--threads needs enable.auto.commit, or a rebalance would have records counted twice.");
    ToolClients clients = new ToolClients(properties);
    clients.likelyMisspellings(false).forEach(this::note);
    if (fetchThreads != null) {
      note("--num-fetch-threads has no effect: each consumer fetches on its own thread.");
    }
    List<ToolConsumer> consumers = Stream.generate(clients::consumer).limit(threads).toList();
    if (!hideHeader) {
      lines.header(detailed);
    }
    ToolSupervisor supervisor = new ToolSupervisor(clients, topic, this);
    ConsumerGroupRun run =
        new ConsumerGroupRun(
            wanted, timeoutMs, detailed ? intervalMs : Long.MAX_VALUE, printMetrics, lines);
    ConsumerGroupRun.Result result = run.run(consumers, subscription, supervisor);
    if (result.timedOut()) {
      lines.timedOut(timeoutMs);
    }
    if (!detailed) {
      lines.summary(result);
    }
    result.metrics().forEach(this::metrics);
    lines.notes(result, wanted);
    supervisor.rethrow();
    if (result.amount().messages() >= wanted) {
      return ExitCode.PASS;
    }
    return result.timedOut() ? ExitCode.FAIL : ExitCode.UNKNOWN;
  }

  private BiConsumer<ToolConsumer, IntConsumer> subscription() {
    require((topic == null) != (include == null), "give one of --topic and --include.");
    String given = Objects.requireNonNull(topic != null ? topic : include);
    require(!given.isBlank(), "the topic must not be empty.");
    if (topic != null) {
      return (consumer, listener) -> consumer.subscribe(given, listener);
    }
    try {
      Pattern topics = Pattern.compile(given);
      return (consumer, listener) -> consumer.subscribe(topics, listener);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          "--include is not a regular expression: " + e.getDescription() + ".", e);
    }
  }

  /** As in Kafka, the flags and their defaults override the properties. */
  private Map<String, String> consumerProperties() {
    require(!group.isBlank(), "--group must not be empty.");
    // Kafka's consumer tool, unlike its producer tool, takes a bare name for an empty value.
    Map<String, String> properties =
        properties(
            config, assignments.stream().map(it -> it.contains("=") ? it : it + "=").toList());
    properties.putIfAbsent("client.id", "perf-consumer-client");
    properties.put(
        "bootstrap.servers",
        servers != null ? servers : Objects.requireNonNullElse(brokerList, ""));
    override(properties, "group.id", group);
    override(properties, "receive.buffer.bytes", Integer.toString(socketBufferSize));
    override(properties, "max.partition.fetch.bytes", Integer.toString(fetchSize));
    override(properties, "auto.offset.reset", fromLatest ? "latest" : "earliest");
    override(properties, "check.crcs", "false");
    return properties;
  }

  private void override(Map<String, String> properties, String name, String value) {
    String given = properties.put(name, value);
    if (given != null && !given.equals(value)) {
      note(name + " is " + value + ": as in Kafka's tool, the property is overridden.");
    }
  }
}
