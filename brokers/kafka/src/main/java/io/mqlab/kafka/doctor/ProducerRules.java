package io.mqlab.kafka.doctor;

import static io.mqlab.api.broker.Finding.Severity.INFO;
import static io.mqlab.api.broker.Finding.Severity.WARNING;

import io.mqlab.ability.doctor.Rule;
import io.mqlab.ability.doctor.RuleOutput;
import io.mqlab.kafka.doctor.rules.BatchRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The settings of a Java producer. */
final class ProducerRules {
  private static final int USUAL_BATCH_BYTES = 16_384;
  private static final String CODEC = "compression.type";
  private static final int MOST_IN_FLIGHT_WITH_IDEMPOTENCE = 5;
  private static final String IN_FLIGHT = "max.in.flight.requests.per.connection";
  private static final String IDEMPOTENCE = "enable.idempotence";

  static final List<Rule<ClientProperties>> ALL =
      List.of(
          new Rule<>("acks", ProducerRules::acks),
          new Rule<>("retry-duplicates", ProducerRules::retries),
          new Rule<>("small-batches", ProducerRules::batches),
          new Rule<>("no-compression", ProducerRules::noCompression),
          new Rule<>("gzip", ProducerRules::gzip));

  /** A run counts its failed sends, and so needs no warning of them. */
  static final List<Rule<ClientProperties>> OF_FILES =
      Rule.concat(ALL, List.of(new Rule<>("no-retries", ProducerRules::noRetries)));

  private ProducerRules() {}

  private static Optional<String> obstacleToIdempotence(ClientProperties client) {
    if (!Set.of("all", "-1").contains(client.text("acks"))) {
      return Optional.of(client.shown("acks"));
    }
    if (client.number("retries") == 0) {
      return Optional.of(client.shown("retries"));
    }
    return client.number(IN_FLIGHT) > MOST_IN_FLIGHT_WITH_IDEMPOTENCE
        ? Optional.of(client.shown(IN_FLIGHT))
        : Optional.empty();
  }

  private static void acks(ClientProperties client, RuleOutput output) {
    String acks = client.text("acks");
    if (acks.equals("0") || acks.equals("1")) {
      output.add(
          WARNING,
          client.subject(),
          client.has("acks"),
          (acks.equals("0")
                  ? "A send counts as done before any broker has it."
                  : "The leader acknowledges before any follower has a copy, so a failover loses"
                      + " messages.")
              + RuleOutput.demonstration("kafka-acks-" + acks),
          "Set " + client.spell("acks", "all") + ".");
    }
  }

  private static void retries(ClientProperties client, RuleOutput output) {
    Optional<String> cause =
        client.text(IDEMPOTENCE).equals("false")
            ? Optional.of(client.shown(IDEMPOTENCE))
            : obstacleToIdempotence(client);
    if (cause.isPresent() && client.number("retries") > 0 && !client.text("acks").equals("0")) {
      output.add(
          WARNING,
          client.subject(),
          "The producer retries, and " + cause.get() + " rules out idempotence.",
          "A retry writes a message again if the first attempt had arrived"
              + (client.number(IN_FLIGHT) > 1 ? ", and can land behind later ones." : ".")
              + RuleOutput.demonstration("kafka-retry-duplicates"),
          "Set %s, with acks=all and %s at most 5."
              .formatted(client.spell(IDEMPOTENCE, true), IN_FLIGHT));
    }
  }

  private static void noRetries(ClientProperties client, RuleOutput output) {
    if (client.number("retries") == 0) {
      output.add(
          WARNING,
          client.subject(),
          client.has("retries"),
          "Each change of leader fails the sends in flight, and they are lost unless the"
              + " application sends them again.",
          "Set %s, and let delivery.timeout.ms set the limit."
              .formatted(client.spell("retries", Integer.MAX_VALUE)));
    }
  }

  private static void batches(ClientProperties client, RuleOutput output) {
    boolean small = client.number("batch.size") < USUAL_BATCH_BYTES;
    if (small || client.number("linger.ms") == 0) {
      output.add(
          small ? WARNING : INFO,
          client.subject(),
          client.has("batch.size", "linger.ms"),
          BatchRules.WHY_BATCH,
          "Unless each millisecond counts, set %s and %s."
              .formatted(client.spell("batch.size", 131_072), client.spell("linger.ms", 20)));
    }
  }

  private static void noCompression(ClientProperties client, RuleOutput output) {
    if (client.text(CODEC).equals("none")) {
      output.add(
          INFO,
          client.subject(),
          client.has(CODEC),
          BatchRules.WHY_COMPRESS,
          "Unless the messages are compressed or encrypted already, set %s."
              .formatted(client.spell(CODEC, "lz4")));
    }
  }

  private static void gzip(ClientProperties client, RuleOutput output) {
    if (client.text(CODEC).equals("gzip")) {
      output.add(
          INFO,
          client.subject(),
          client.has(CODEC),
          BatchRules.WHY_NOT_GZIP,
          BatchRules.OTHER_CODECS);
    }
  }
}
