package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.result.run.Bottleneck;
import io.mqlab.result.run.Bottleneck.Resource;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Names what held a rate down, from the means of the gauges while it did. */
public final class Bottlenecks {
  private static final double SATURATED = 0.85;

  private Bottlenecks() {}

  /**
   * The limiting resource.
   *
   * @param consumersLagged whether the broker took all that was offered, and only reading fell
   *     behind
   */
  public static Bottleneck in(
      Map<String, Double> readings, int cores, boolean sharesMachine, boolean consumersLagged) {
    Optional<Map.Entry<String, Double>> throttle =
        highest(Gauge.THROTTLE.in(readings)).filter(it -> it.getValue() > 0);
    if (throttle.isPresent()) {
      return new Bottleneck(
          Resource.QUOTA,
          "the broker delayed the %s for a quota, by up to %s"
              .formatted(throttle.get().getKey(), Words.latency(throttle.get().getValue())));
    }
    Map<String, Double> machines = Gauge.MACHINE_CPU.in(readings);
    machines.remove(Gauge.HERE);
    Map<String, Double> threads = Gauge.BUSIEST_THREAD.in(readings);
    Optional<Bottleneck> saturated =
        sharedMachine(readings, cores, sharesMachine)
            .or(() -> saturated(Resource.BROKER_CPU, machines, it -> "the CPU of " + it))
            .or(() -> saturated(Resource.DISK, Gauge.DISK_BUSY.in(readings), Bottlenecks::disk))
            .or(() -> saturated(Resource.MQLAB, threads, it -> "one of mqlab's threads"));
    if (consumersLagged) {
      return new Bottleneck(
          Resource.CONSUMERS,
          "the broker took every message, and the consumers fell behind"
              + saturated.map(it -> "; " + it.evidence()).orElse(""));
    }
    return saturated.orElse(
        new Bottleneck(
            Resource.UNKNOWN,
            "no processor or disk that mqlab could see was saturated"
                + (sharesMachine || Gauge.CPU.in(readings).size() > 1
                    ? ""
                    : " (give --jmx to see the brokers')")));
  }

  /** Present if the processors of mqlab's own machine were saturated. */
  static Optional<Bottleneck> sharedMachine(
      Map<String, Double> readings, int cores, boolean sharesMachine) {
    Map<String, Double> cpu = Gauge.CPU.in(readings);
    double mqlab = Objects.requireNonNullElse(cpu.remove(Gauge.MQLAB), 0.0);
    double brokers =
        sharesMachine ? cpu.values().stream().mapToDouble(Double::doubleValue).sum() : 0;

    // In a container with a CPU limit, the machine can be idle while mqlab's share is used up.
    double busy =
        Math.min(
            1,
            Math.max(
                readings.getOrDefault(Gauge.MACHINE_CPU.of(Gauge.HERE), 0.0),
                (mqlab + brokers) / cores));
    if (busy < SATURATED) {
      return Optional.empty();
    }
    double others = busy * cores - mqlab - brokers;
    String evidence =
        String.format(
                Locale.ROOT,
                "this machine's CPU was %s busy: mqlab used %.2f cores",
                Words.percent(busy),
                mqlab)
            + (sharesMachine ? String.format(Locale.ROOT, " and the brokers %.2f", brokers) : "");
    Resource chief = brokers > mqlab ? Resource.BROKER_CPU : Resource.MQLAB;
    return Optional.of(
        others > Math.max(mqlab, brokers)
            ? new Bottleneck(Resource.UNKNOWN, evidence + ", and other programs took more")
            : new Bottleneck(chief, evidence));
  }

  /** The busiest of some things, if it was saturated. They are named by their gauges' subjects. */
  private static Optional<Bottleneck> saturated(
      Resource resource, Map<String, Double> shares, UnaryOperator<String> name) {
    return highest(shares)
        .filter(it -> it.getValue() >= SATURATED)
        .map(it -> name.apply(it.getKey()) + " was " + Words.percent(it.getValue()) + " busy")
        .map(evidence -> new Bottleneck(resource, evidence));
  }

  private static String disk(String subject) {
    return subject.equals(Gauge.HERE) ? "the nodes' disk" : "the disk of " + subject;
  }

  private static Optional<Map.Entry<String, Double>> highest(Map<String, Double> readings) {
    return readings.entrySet().stream().max(Map.Entry.comparingByValue());
  }
}
