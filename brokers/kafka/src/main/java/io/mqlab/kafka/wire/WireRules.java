package io.mqlab.kafka.wire;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import io.mqlab.kafka.settings.ClientSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Which settings the wire client honours. It refuses a producer's others, and leaves a consumer's
 * to the official client.
 */
public final class WireRules {
  private static final Set<String> HONOURED =
      Set.of(
          "acks",
          "batch.size",
          "bootstrap.servers",
          "buffer.memory",
          "client.dns.lookup",
          "client.id",
          "config.providers",
          "connections.max.idle.ms",
          "delivery.timeout.ms",
          "enable.idempotence",
          "key.serializer",
          "linger.ms",
          "max.block.ms",
          "max.in.flight.requests.per.connection",
          "max.request.size",
          "metadata.max.age.ms",
          "metadata.recovery.rebootstrap.trigger.ms",
          "metadata.recovery.strategy",
          "partitioner.adaptive.partitioning.enable",
          "partitioner.ignore.keys",
          "receive.buffer.bytes",
          "reconnect.backoff.max.ms",
          "reconnect.backoff.ms",
          "request.timeout.ms",
          "retries",
          "retry.backoff.max.ms",
          "retry.backoff.ms",
          "send.buffer.bytes",
          "socket.connection.setup.timeout.max.ms",
          "socket.connection.setup.timeout.ms",
          "value.serializer",
          // The official producer reads these only for features that are refused here.
          "client.rack",
          "compression.gzip.level",
          "compression.lz4.level",
          "compression.zstd.level",
          "transaction.timeout.ms");

  /** Features that it lacks, each with the value that asks for nothing. */
  private static final Map<String, String> OFF =
      Map.of(
          "bootstrap.resolve.timeout.ms", "0",
          "buffer.memory.allocation.strategy", "full",
          "compression.type", "none",
          "enable.metrics.push", "false",
          "interceptor.classes", "",
          "metadata.cluster.check.enable", "false",
          "metric.reporters", "",
          "partitioner.availability.timeout.ms", "0",
          "partitioner.rack.aware", "false",
          "transaction.two.phase.commit.enable", "false");

  /** Beside those of connections, which are the producer's too. */
  private static final String OF_THE_CONSUMER =
      "fetch\\.(min\\.bytes|max\\.bytes|max\\.wait\\.ms)|max\\.partition\\.fetch\\.bytes|auto\\.offset\\.reset=earliest|check\\.crcs=true|isolation\\.level=read_uncommitted";

  private WireRules() {}

  /** What in the scenario takes the official consumer, if anything does. */
  public static Optional<String> whyOfficialConsumer(
      Scenario scenario, int partitions, boolean workers) {
    if (workers
        || scenario.faults().needs(FaultKind.Need.KILL_CONSUMER)
        || scenario.load().consumers() > partitions) {
      return Optional.of(
          workers
              ? "workers need a group"
              : scenario.load().consumers() > partitions
                  ? "there are more consumers than partitions"
                  : "a killed consumer needs a group");
    }
    if (!scenario.load().processingTime().isZero()) {
      return Optional.of("--processing-time is given");
    }
    Set<String> known = ConsumerConfig.configNames();
    return scenario
        .clientRelease()
        .map(any -> "--client-version is given")
        .or(
            () ->
                scenario.settings().all().stream()
                    .filter(
                        it ->
                            it.scope() == Scope.CONSUMER
                                || (it.scope() == Scope.CLIENT && known.contains(it.key())))
                    .filter(
                        it ->
                            it.key().equals("client.rack")
                                || !(HONOURED.contains(it.key())
                                    || it.key()
                                        .matches(ClientSettings.LOGIN + "|" + OF_THE_CONSUMER)
                                    || (it.key() + "=" + it.value()).matches(OF_THE_CONSUMER)
                                    || it.value().equals(OFF.get(it.key()))))
                    .map(it -> it.name() + " is set")
                    .findFirst());
  }

  /** Refuses the first of a producer's properties that it cannot honour, and says who gave it. */
  public static void check(Map<String, Object> properties, Settings given) {
    ProducerConfig config = new ProducerConfig(properties);
    Map<String, ?> values = config.values();
    for (String key : new TreeSet<>(properties.keySet())) {
      if (values.containsKey(key)
          && !HONOURED.contains(key)
          && !key.matches(ClientSettings.LOGIN)
          && !ConfigDef.convertToString(values.get(key), config.typeOf(key))
              .equalsIgnoreCase(OFF.get(key))) {
        BadInputException refusal = new BadInputException(refusalOf(key));
        throw given.all().stream()
            .filter(it -> it.key().equals(key))
            .filter(it -> it.scope() == Scope.CLIENT || it.scope() == Scope.PRODUCER)
            .reduce((earlier, later) -> later)
            .map(it -> refusal.at(it.place()))
            .orElse(refusal);
      }
    }
    // Settings that contradict each other are refused as they are read.
    WireSettings.of(config);
  }

  private static String refusalOf(String key) {
    return "the wire client cannot honour "
        + key
        + (key.equals("compression.type") ? ", since it changes each batch in place. " : ". ")
        + (OFF.containsKey(key) ? "Give --set producer." + key + "=" + OFF.get(key) : "Remove it")
        + ", or use --client official.";
  }
}
