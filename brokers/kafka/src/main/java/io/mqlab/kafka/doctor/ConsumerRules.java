package io.mqlab.kafka.doctor;

import static io.mqlab.api.broker.Finding.Severity.CRITICAL;
import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Observed;
import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.api.Words;
import io.mqlab.kafka.settings.SettingRules;
import java.util.List;

/** The settings of a Java consumer. */
final class ConsumerRules {
  private static final double POLL_WARNED = 0.5;
  private static final double TIGHT_MILLIS_EACH = 60;
  private static final int LONG_FETCH_WAIT_MS = 500;
  private static final String COMMIT_FIRST = SettingRules.COMMIT_FIRST;
  private static final String RECORDS = "max.poll.records";
  private static final String INTERVAL = "max.poll.interval.ms";
  private static final String MIN_BYTES = "fetch.min.bytes";

  static final List<Rule<ClientProperties>> ALL =
      List.of(
          new Rule<>("poll-interval", ConsumerRules::pollInterval),
          new Rule<>("fetch-min-bytes", ConsumerRules::fetchMinBytes),
          new Rule<>("auto-commit", ConsumerRules::autoCommit));

  private ConsumerRules() {}

  private static void pollInterval(ClientProperties client, RuleOutput output) {
    if (client.isLibrdkafka()) {
      throw new Observed.Unseen(
          "With librdkafka, the application's code decides how much it takes between polls.");
    }
    long records = client.number(RECORDS);
    long interval = client.number(INTERVAL);
    double allowed = (double) interval / (double) records;
    String settings = client.shown(RECORDS) + " and " + client.shown(INTERVAL);
    String leaves = settings + " leave " + Words.latency(allowed) + " for each message.";
    String why =
        "A consumer that does not poll in time is put out of its group, and its messages are"
            + " processed again, perhaps for ever.";
    if (client.processingTime().isEmpty()) {
      output.notChecked(leaves + " Give --processing-time to check that this is enough.");
      if (allowed < TIGHT_MILLIS_EACH) {
        output.add(
            INFO,
            client.subject(),
            leaves,
            why,
            "If one can take that long, lower " + client.key(RECORDS) + ".");
      }
      return;
    }
    double each = (double) client.processingTime().get().toNanos() / 1e6;
    if (each > POLL_WARNED * allowed) {
      long fitting = (long) (POLL_WARNED * (double) interval / each);
      output.add(
          each >= allowed ? CRITICAL : WARNING,
          client.subject(),
          "At %s a message, a full poll takes %s of the %s allowed, with %s."
              .formatted(
                  Words.latency(each),
                  Words.seconds(Math.round(each * (double) records)),
                  Words.seconds(interval),
                  settings),
          why,
          fitting >= 1
              ? "Set " + client.spell(RECORDS, fitting) + ", which leaves half the time spare."
              : "Set %s and %s."
                  .formatted(
                      client.spell(RECORDS, 1),
                      client.spell(INTERVAL, (long) Math.ceil(each / POLL_WARNED))));
    }
  }

  private static void fetchMinBytes(ClientProperties client, RuleOutput output) {
    long least = client.number(MIN_BYTES);
    long wait = client.number("fetch.max.wait.ms");
    String has = "The consumer has " + client.shown(MIN_BYTES) + " and ";
    if (least > client.number("max.partition.fetch.bytes")
        || (least > 1 && wait > LONG_FETCH_WAIT_MS)) {
      output.add(
          WARNING,
          client.subject(),
          has
              + client.shown("fetch.max.wait.ms")
              + ", with "
              + client.shown("max.partition.fetch.bytes")
              + ".",
          "A fetch that finds less waits the whole %s, and so do its messages."
              .formatted(Words.latency((double) wait)),
          "Set " + fetching(client, Math.min(least, 65_536)));
    } else if (least <= 1) {
      output.add(
          INFO,
          client.subject(),
          client.has(MIN_BYTES),
          "The broker answers as soon as it has one message: the lowest latency, and the most"
              + " requests.",
          "If 100 ms more latency will do, set " + fetching(client, 65_536));
    }
  }

  private static String fetching(ClientProperties client, long leastBytes) {
    return client.spell(MIN_BYTES, leastBytes)
        + " and "
        + client.spell("fetch.max.wait.ms", 100)
        + ".";
  }

  private static void autoCommit(ClientProperties client, RuleOutput output) {
    if (client.isLibrdkafka()) {
      if (client.given().containsKey(COMMIT_FIRST) && client.text(COMMIT_FIRST).equals("true")) {
        output.add(
            WARNING,
            client.subject(),
            client.has("enable.auto.commit", COMMIT_FIRST),
            "librdkafka may commit a message as soon as it has handed it over, so a crash can skip"
                + " it."
                + RuleOutput.demonstration("kafka-commit-before-processing"),
            "Set %s, and store each offset after processing."
                .formatted(client.spell(COMMIT_FIRST, false)));
      }
    } else if (client.text("enable.auto.commit").equals("true")) {
      output.add(
          INFO,
          client.subject(),
          client.has("enable.auto.commit"),
          "A poll commits what earlier polls gave. If other threads or a buffer still hold those"
              + " messages, a crash skips them."
              + RuleOutput.demonstration("kafka-commit-before-processing"),
          "Unless each poll's messages are done with before the next, set "
              + client.spell("enable.auto.commit", false)
              + " and commit after processing.");
    }
  }
}
