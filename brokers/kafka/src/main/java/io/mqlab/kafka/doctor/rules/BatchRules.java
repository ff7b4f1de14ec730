package io.mqlab.kafka.doctor.rules;

import static io.mqlab.api.broker.Finding.Severity.INFO;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.doctor.inspect.PartitionSample;
import io.mqlab.kafka.doctor.inspect.Snapshot;
import io.mqlab.kafka.doctor.inspect.TopicSnapshot;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;

/** What the batches in busy topics show of their producers' settings. */
public final class BatchRules {
  private static final int FEWEST_BATCHES = 20;
  private static final double SMALL_BATCH_MESSAGES = 4;
  private static final double SMALL_BATCH_BYTES = 4 << 10;
  private static final double WORTH_COMPRESSING = 0.3;

  public static final String WHY_BATCH =
      "A broker's work goes by batches far more than by messages.";
  public static final String WHY_COMPRESS =
      "Each byte crosses the network and the disk once for each replica, and again for each group.";
  public static final String WHY_NOT_GZIP =
      "gzip takes the most CPU of the codecs, in producers, brokers and consumers.";
  public static final String OTHER_CODECS =
      "Where speed matters, set compression.type=lz4, or zstd for a like ratio. 'mqlab tune'"
          + " measures them on your payloads.";

  static final List<Rule<Snapshot>> ALL =
      List.of(
          rule("small-batches", BatchRules::smallBatches),
          rule("no-compression", BatchRules::noCompression),
          rule("gzip", BatchRules::gzip));

  private record Busy(
      TopicSnapshot topic, List<PartitionSample.Batches> sample, Snapshot.Span span) {
    double sum(ToLongFunction<PartitionSample.Batches> figure) {
      return (double) sample.stream().mapToLong(figure).sum();
    }

    double bytesIn(String codec) {
      return sum(it -> it.bytesByCodec().getOrDefault(codec, 0L));
    }

    boolean mostly(String codec) {
      return topic.bytesPerSecond(span) >= TopicSnapshot.BUSY_BYTES_PER_SECOND
          && bytesIn(codec) * 2 > sum(PartitionSample.Batches::bytes);
    }

    String took() {
      return "It took %s (%s) in %s"
          .formatted(
              Words.count(topic.written(), "message"),
              Words.bytes(topic.bytesPerSecond(span) * span.seconds()),
              span.text());
    }

    /** The broker recompresses to the topic's own codec, whatever producers use. */
    String override() {
      return topic
          .setting("compression.type")
          .filter(codec -> !codec.equals("producer"))
          .map(codec -> " The topic forces compression.type=" + codec + ": set that to producer.")
          .orElse("");
    }
  }

  private BatchRules() {}

  private static Rule<Snapshot> rule(String name, BiConsumer<Busy, RuleOutput> check) {
    return new Rule<>(
        name,
        (cluster, output) -> {
          for (TopicSnapshot topic : cluster.userTopics()) {
            if (!topic.measured()) {
              output.skip(TopicSnapshot.NO_OFFSETS, topic.subject());
            } else if (topic.busy(cluster.span())
                || (topic.written() > 0 && topic.partlyOnDisk() && topic.samples().isMissing())) {
              output
                  .need(topic.samples(), topic.subject())
                  .map(samples -> samples.values().stream().map(PartitionSample::batches).toList())
                  .ifPresent(
                      sample -> check.accept(new Busy(topic, sample, cluster.span()), output));
            }
          }
          cluster.noteHiddenTopics(output);
        });
  }

  private static void smallBatches(Busy busy, RuleOutput output) {
    double batches = busy.sum(PartitionSample.Batches::count);
    double messages = busy.sum(PartitionSample.Batches::messages) / batches;
    double bytes = busy.sum(PartitionSample.Batches::bytes) / batches;
    if (batches >= FEWEST_BATCHES && messages < SMALL_BATCH_MESSAGES && bytes < SMALL_BATCH_BYTES) {
      output.add(
          INFO,
          busy.topic().subject(),
          "%s, in batches of %s messages and %s on average."
              .formatted(
                  busy.took(), String.format(Locale.ROOT, "%.1f", messages), Words.bytes(bytes)),
          WHY_BATCH,
          "If 20 ms more latency will do, set linger.ms=20 in the producers, and do not wait for"
              + " each send.");
    }
  }

  private static void noCompression(Busy busy, RuleOutput output) {
    double saved = 1 - busy.sum(PartitionSample.Batches::lz4Bytes) / busy.bytesIn("none");
    if (busy.mostly("none") && saved >= WORTH_COMPRESSING) {
      output.add(
          INFO,
          busy.topic().subject(),
          "%s, uncompressed. lz4 made the sampled batches %s smaller."
              .formatted(busy.took(), Words.percent(saved)),
          WHY_COMPRESS,
          "Set compression.type=lz4 in the producers." + busy.override());
    }
  }

  private static void gzip(Busy busy, RuleOutput output) {
    if (busy.mostly("gzip")) {
      output.add(
          INFO,
          busy.topic().subject(),
          busy.took() + ", compressed with gzip.",
          WHY_NOT_GZIP,
          OTHER_CODECS + busy.override());
    }
  }
}
