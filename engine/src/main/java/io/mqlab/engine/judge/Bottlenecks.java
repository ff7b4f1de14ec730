package io.mqlab.engine.judge;

import io.mqlab.api.Words;
import io.mqlab.api.broker.Gauge;
import io.mqlab.result.run.Bottleneck;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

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
          Bottleneck.Resource.QUOTA,
          "the broker delayed the "
              + throttle.get().getKey()
              + " for a quota, by up to "
              + Words.latency(throttle.get().getValue()));
    }
    Optional<Bottleneck> saturated =
        sharedMachine(readings, cores, sharesMachine)
            .or(() -> brokersMachine(readings))
            .or(() -> disk(readings))
            .or(() -> oneThread(readings));
    if (consumersLagged) {
      return new Bottleneck(
          Bottleneck.Resource.CONSUMERS,
          "the broker took every message, and the consumers fell behind"
              + saturated.map(it -> "; " + it.evidence()).orElse(""));
    }
    return saturated.orElse(
        new Bottleneck(
            Bottleneck.Resource.UNKNOWN,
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
    if (others > Math.max(mqlab, brokers)) {
      return Optional.of(
          new Bottleneck(Bottleneck.Resource.UNKNOWN, evidence + ", and other programs took more"));
    }
    return Optional.of(
        new Bottleneck(
            brokers > mqlab ? Bottleneck.Resource.BROKER_CPU : Bottleneck.Resource.MQLAB,
            evidence));
  }

  private static Optional<Bottleneck> brokersMachine(Map<String, Double> readings) {
    Map<String, Double> machines = Gauge.MACHINE_CPU.in(readings);
    machines.remove(Gauge.HERE);
    return saturated(machines)
        .map(
            it ->
                new Bottleneck(
                    Bottleneck.Resource.BROKER_CPU,
                    "the CPU of "
                        + it.getKey()
                        + " was "
                        + Words.percent(it.getValue())
                        + " busy"));
  }

  private static Optional<Bottleneck> disk(Map<String, Double> readings) {
    return saturated(Gauge.DISK_BUSY.in(readings))
        .map(
            it ->
                new Bottleneck(
                    Bottleneck.Resource.DISK,
                    (it.getKey().equals(Gauge.HERE)
                            ? "the nodes' disk"
                            : "the disk of " + it.getKey())
                        + " was "
                        + Words.percent(it.getValue())
                        + " busy"));
  }

  private static Optional<Bottleneck> oneThread(Map<String, Double> readings) {
    return saturated(Gauge.BUSIEST_THREAD.in(readings))
        .map(
            it ->
                new Bottleneck(
                    Bottleneck.Resource.MQLAB,
                    "one of mqlab's threads was " + Words.percent(it.getValue()) + " busy"));
  }

  private static Optional<Map.Entry<String, Double>> saturated(Map<String, Double> shares) {
    return highest(shares).filter(it -> it.getValue() >= SATURATED);
  }

  private static Optional<Map.Entry<String, Double>> highest(Map<String, Double> readings) {
    return readings.entrySet().stream().max(Map.Entry.comparingByValue());
  }
}
