package io.mqlab.cli.kafkatools;

import static io.mqlab.cli.command.Flags.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Words;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.kafka.tools.RoundTripTimer;
import io.mqlab.kafka.tools.ToolClients;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Stands in for Kafka's EndToEndLatency. */
@Command(
    name = "kafka-e2e-latency",
    description = "Kafka's end-to-end latency test, with its flags and its output.",
    customSynopsis = {
      "mqlab kafka-e2e-latency [OPTIONS]",
      "       mqlab kafka-e2e-latency " + EndToEndCommand.POSITIONAL
    },
    versionProvider = ToolCommand.ClientVersion.class,
    preprocessor = EndToEndCommand.Positionals.class,
    footer = {
      "%nExit codes: 0 all came back, 1 one did not, 2 bad usage, 3 interrupted, 4 could not run.",
      "%nExamples:",
      "  mqlab kafka-e2e-latency localhost:9092 test 10000 all 100"
    })
public final class EndToEndCommand extends ToolCommand {
  static final String POSITIONAL = "HOST:PORT TOPIC COUNT ACKS SIZE [PROPERTIES]";

  private static final int MOST_HEADERS = 10_000;

  @Option(
      names = "--bootstrap-server",
      required = true,
      paramLabel = "HOST:PORT",
      description = "The brokers.")
  private String servers;

  @Option(
      names = "--topic",
      required = true,
      paramLabel = "NAME",
      description = "The topic. If it is missing, it is made with one partition and one replica.")
  private String topic;

  @Option(
      names = "--num-records",
      required = true,
      paramLabel = "N",
      description = "How many records to send, one at a time.")
  private long records;

  @Option(
      names = "--producer-acks",
      required = true,
      paramLabel = "ACKS",
      description = "1 or all.")
  private String acks;

  @Option(
      names = "--record-size",
      required = true,
      paramLabel = "BYTES",
      description = "The size of each value.")
  private int size;

  @Option(
      names = "--record-key-size",
      arity = "0..1",
      fallbackValue = "0",
      paramLabel = "BYTES",
      description = "The size of each key. Default: 0.")
  private int keySize;

  @Option(
      names = "--num-headers",
      arity = "0..1",
      fallbackValue = "0",
      paramLabel = "N",
      description = "How many headers each record has. Default: 0.")
  private int headers;

  @Option(
      names = "--record-header-key-size",
      arity = "0..1",
      fallbackValue = "0",
      paramLabel = "BYTES",
      description = "The size of each header's name. Default: 0.")
  private int headerKeySize;

  @Option(
      names = "--record-header-size",
      arity = "0..1",
      fallbackValue = "0",
      paramLabel = "BYTES",
      description = "The size of each header's value, or -1 for null. Default: 0.")
  private int headerSize;

  @Option(
      names = "--command-config",
      arity = "0..1",
      paramLabel = "FILE",
      description = "A file of properties for all the clients.")
  private String config = "";

  private final Random random = new Random(0);
  private volatile boolean stopped;
  private volatile @Nullable String failure;

  @Override
  int run() {
    validate();
    Map<String, String> properties =
        properties(config.isEmpty() ? null : Path.of(config), List.of());
    properties.put("bootstrap.servers", servers);
    properties.put("acks", acks);
    properties.put("linger.ms", "0");
    properties.put("max.block.ms", "60000");
    properties.put("group.id", "test-group-" + System.currentTimeMillis());
    properties.put("enable.auto.commit", "false");
    properties.put("auto.offset.reset", "latest");
    properties.put("fetch.max.wait.ms", "0");
    ToolClients clients = new ToolClients(properties);
    EndToEndLines lines = new EndToEndLines(this);
    ToolSupervisor supervisor = new ToolSupervisor(clients, null, this);
    supervisor.start("round-trips", () -> measure(clients, lines));
    // The work begins by asking the cluster, and so explains its own silence.
    supervisor.await(() -> true, () -> stopped = true);
    supervisor.rethrow();
    long returned = lines.summary();
    if (returned == records) {
      return ExitCode.PASS;
    }
    String progress = Words.count(returned) + " of " + Words.count(records, "record");
    if (failure == null) {
      note("interrupted after " + progress + ".");
      return ExitCode.UNKNOWN;
    }
    note("after " + progress + ", the next failed: " + failure + ".");
    return ExitCode.FAIL;
  }

  private void validate() {
    require(List.of("1", "all").contains(acks), "the acks must be 1 or all, to time an answer.");
    require(records > 0, "the number of records must be above 0.");
    require(
        size >= 0 && keySize >= 0 && headerKeySize >= 0 && headerSize >= -1,
        "a size must not be negative, but for a --record-header-size of -1.");
    require(
        headers >= 0 && headers <= MOST_HEADERS,
        "--num-headers must be from 0 to " + Words.count(MOST_HEADERS) + ".");
    require(
        headers * ((long) headerKeySize + headerSize) + keySize + size
            <= ProducerRecords.LARGEST_RECORD_BYTES,
        "a record may hold at most " + Words.bytes(ProducerRecords.LARGEST_RECORD_BYTES) + ".");
  }

  private void measure(ToolClients clients, EndToEndLines lines) {
    boolean missing = clients.lacks(topic);
    try (RoundTripTimer trips = clients.roundTrips(topic)) {
      if (missing) {
        lines.creating(topic);
        clients.create(topic, 1, (short) 1);
      }
      trips.prepare();
      for (long number = 0; number < records && !stopped && failure == null; number++) {
        RoundTripTimer.Outcome outcome = trips.send(oneLetter(keySize), oneLetter(size), labels());
        if (outcome instanceof RoundTripTimer.Outcome.Returned returned) {
          lines.returned(returned.nanos());
        } else if (outcome instanceof RoundTripTimer.Outcome.Failed failed) {
          failure = failed.why();
        }
      }
    }
  }

  private List<RoundTripTimer.Label> labels() {
    List<RoundTripTimer.Label> labels = new ArrayList<>();
    while (labels.size() < headers) {
      String name = new String(oneLetter(headerKeySize), UTF_8);
      labels.add(new RoundTripTimer.Label(name, headerSize < 0 ? null : oneLetter(headerSize)));
    }
    return labels;
  }

  /** This tool of Kafka's repeats one random letter, where its producer tool draws each. */
  private byte[] oneLetter(int length) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) ('A' + random.nextInt(26)));
    return bytes;
  }

  /** Gives the arguments of the positional form their names. */
  @SuppressWarnings("JdkObsolete") // picocli hands over a Stack.
  static final class Positionals extends SingleDashFlags {
    private static final List<String> BY_POSITION =
        List.of(
            "--bootstrap-server=",
            "--topic=",
            "--num-records=",
            "--producer-acks=",
            "--record-size=",
            "--command-config=");

    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec none, Map<String, Object> info) {
      if (words.isEmpty() || words.peek().startsWith("-")) {
        return super.preprocess(words, command, none, info);
      }
      int count = words.size();
      if (count != 5 && count != 6) {
        throw new ParameterException(command.commandLine(), "give " + POSITIONAL + ", or flags");
      }
      for (int position = 0; position < count; position++) {
        int fromTop = count - 1 - position;
        words.set(fromTop, BY_POSITION.get(position) + words.get(fromTop));
      }
      return false;
    }
  }
}
