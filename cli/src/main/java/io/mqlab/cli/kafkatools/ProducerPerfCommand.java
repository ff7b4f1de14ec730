package io.mqlab.cli.kafkatools;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.Clock;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.workload.LoadSchedule;
import io.mqlab.kafka.tools.ToolClients;
import io.mqlab.kafka.tools.ToolProducer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Stands in for Kafka's ProducerPerformance. */
@Command(
    name = "kafka-producer-perf-test",
    description = "Kafka's producer benchmark, with its flags and its output.",
    versionProvider = ToolCommand.ClientVersion.class,
    preprocessor = Abbreviations.class,
    footer = {
      "%nExit codes: 0 all sent, 1 a send failed, 2 bad usage, 3 interrupted, 4 could not run.",
      "%nExamples:",
      "  mqlab kafka-producer-perf-test --bootstrap-server localhost:9092 --topic test \\",
      "      --num-records 1000000 --record-size 100 --throughput -1"
    })
public final class ProducerPerfCommand extends ToolCommand {
  private static final long USUAL_TRANSACTION_MS = 3000;

  @Option(
      names = "--bootstrap-server",
      paramLabel = "HOST:PORT",
      description = "The brokers. Overrides the property bootstrap.servers.")
  private @Nullable String servers;

  @Option(names = "--topic", required = true, paramLabel = "NAME", description = "The topic.")
  private String topic;

  @Option(
      names = "--num-records",
      required = true,
      paramLabel = "N",
      description = "How many records to send.")
  private long records;

  @Option(
      names = "--throughput",
      required = true,
      paramLabel = "RATE",
      description = "Records a second, or -1 for no limit.")
  private double rate;

  @Mixin private ProducerRecords contents;

  @Option(
      names = {"--command-property", "--producer-props"},
      arity = "1..*",
      paramLabel = "NAME=VALUE",
      description = "Producer properties, which override the file's.")
  private List<String> assignments = new ArrayList<>();

  @Option(
      names = {"--command-config", "--producer.config", "--producer-config"},
      paramLabel = "FILE",
      description = "A file of producer properties.")
  private @Nullable Path config;

  @Option(
      names = "--transactional-id",
      paramLabel = "ID",
      description = "Send in transactions, under this id.")
  private @Nullable String transactionalId;

  @Option(
      names = {"--transaction-duration-ms", "--transactional-duration-ms"},
      paramLabel = "MS",
      description = "Send in transactions of this length. With an id, the default is 3000.")
  private @Nullable Long transactionMs;

  @Option(
      names = "--warmup-records",
      paramLabel = "N",
      description = "Add a summary that leaves out the first N records.")
  private long warmUp;

  @Option(
      names = "--reporting-interval",
      paramLabel = "MS",
      description = "The time between lines of progress. Default: 5000.")
  private long intervalMs = 5000;

  @Option(names = "--print-metrics", description = "Print the client's metrics at the end.")
  private boolean printMetrics;

  @Override
  int run() {
    require(records > 0, "--num-records must be above 0.");
    require(rate > 0 || rate < 0, "--throughput must be above 0, or -1 for no limit.");
    require(warmUp < records, "--warmup-records must be below --num-records.");
    require(intervalMs > 0, "--reporting-interval must be above 0.");
    Map<String, String> properties = properties(config, assignments);
    properties.putIfAbsent("client.id", "perf-producer-client");
    if (servers != null) {
      properties.put("bootstrap.servers", servers);
    }
    Optional<Duration> transactionLength = arrangeTransactions(properties);
    ToolClients clients = new ToolClients(properties);
    PlainSender.Messages messages = contents.messages(this);
    clients.likelyMisspellings(true).forEach(this::note);
    ToolProducer producer = clients.producer(topic);
    if (properties.getOrDefault("acks", "").strip().equals("0")) {
      note("with acks=0 a record counts once it is written to the socket. No broker confirms it.");
    }
    ToolSupervisor supervisor = new ToolSupervisor(clients, topic, this);
    int code = send(producer, messages, transactionLength, supervisor);
    supervisor.closeOrAbandon(producer::close);
    return code;
  }

  /** Settles the transactional id, and returns the length of a transaction if there are any. */
  private Optional<Duration> arrangeTransactions(Map<String, String> properties) {
    boolean idInProperties = properties.containsKey("transactional.id");
    boolean hasId = idInProperties || transactionalId != null;
    long length = transactionMs != null ? transactionMs : hasId ? USUAL_TRANSACTION_MS : 0;
    // Kafka 3 takes a length of 0 for no transactions.
    require(
        length > 0 || (length == 0 && !idInProperties),
        "--transaction-duration-ms must be above 0.");
    if (length == 0) {
      return Optional.empty();
    }
    if (transactionalId != null) {
      properties.put("transactional.id", transactionalId);
    }
    properties.putIfAbsent("transactional.id", "performance-producer-" + UUID.randomUUID());
    return Optional.of(millis(length));
  }

  private int send(
      ToolProducer producer,
      PlainSender.Messages messages,
      Optional<Duration> transactionLength,
      ToolSupervisor supervisor) {
    boolean paced = rate > 0 && Double.isFinite(rate);
    boolean transactional = transactionLength.isPresent();
    Clock clock = new RunClock(Clock.SYSTEM);
    LoadSchedule schedule = LoadSchedule.asFastAsPossible(records, clock);
    ProducerLines lines = new ProducerLines(this);
    PlainSendMeter meter =
        new PlainSendMeter(Math.max(0, warmUp), millis(intervalMs), paced, transactional, lines);
    PlainSender.TransactionPlan plan =
        transactionLength
            .map(length -> new PlainSender.TransactionPlan(producer, length))
            .orElse(null);
    AtomicLong end = new AtomicLong(Long.MAX_VALUE);
    if (warmUp > 0) {
      lines.warmUp(warmUp);
    }
    supervisor.start(
        "producer",
        () -> {
          if (transactional) {
            producer.prepareTransactions();
          }
          if (paced) {
            schedule.changeRate(rate);
          }
          new PlainSender(producer.sends(), plan, meter, clock).run(schedule, paced, messages);
          producer.flush();
          end.set(clock.nanos());
        });
    supervisor.await(meter::anyAcknowledged, schedule::endNow);
    supervisor.rethrow();

    long ended = Math.min(end.get(), clock.nanos());
    long overdue = supervisor.interrupted() ? schedule.unsent(meter.attempted(), meter::unsent) : 0;
    // The last record is due one spacing before the end, and 10 at 1 a second are not 1.1 a second.
    PlainSendMeter.Summary summary =
        meter.finish(meter.attempted() == records ? Math.max(ended, schedule.endNanos(0)) : ended);
    lines.totals(summary);
    if (printMetrics) {
      metrics(producer.metrics());
    }
    lines.notes(summary, records, overdue, supervisor.interrupted());
    if (summary.failed() > 0 || summary.transactionError().isPresent()) {
      return ExitCode.FAIL;
    }
    return summary.all().fromSend().messages() == records ? ExitCode.PASS : ExitCode.UNKNOWN;
  }
}
