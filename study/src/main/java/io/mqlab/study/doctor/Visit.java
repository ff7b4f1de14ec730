package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.GaugeReadings;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.ResourceRules;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.Words;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Sample;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/**
 * One inspection of a cluster, from its first poll to its diagnosis.
 *
 * @param doubt why finding nothing would prove nothing
 */
record Visit(Instant start, List<Sample> samples, Diagnosis found, Optional<String> doubt) {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /**
   * The time runs from the end of the first reading, so that every rate spans the whole duration.
   *
   * @param onPoll is given each poll's gauges, and returns them as they are to be kept
   */
  static Visit to(
      Doctor doctor,
      Doctor.Request request,
      Clock clock,
      BooleanSupplier interrupted,
      UnaryOperator<Map<String, Double>> onPoll) {
    Instant start = Instant.now();
    try (Inspection inspection = doctor.inspect(request)) {
      GaugeReadings readings = new GaugeReadings(inspection::whyMissing);
      readings.add(inspection.poll());
      List<Sample> samples = new ArrayList<>();
      long beganMs = clock.millis();
      Deadline end = clock.after(request.duration());
      Deadline next = end.atMost(POLL_INTERVAL);
      long atMs = 0;
      for (boolean last = false; !last; ) {
        next.sleep();
        last = end.passed() || interrupted.getAsBoolean();
        next = end.atMost(POLL_INTERVAL);
        Map<String, Double> gauges = onPoll.apply(inspection.poll());
        readings.add(gauges);
        long fromMs = atMs;
        atMs = clock.millis() - beganMs;
        samples.add(new Sample(fromMs, atMs, 0, 0, 0, 0, new Latencies(null, null), 0, gauges));
      }
      Diagnosis own = inspection.diagnose();
      return new Visit(
          start,
          samples,
          own.and(Diagnosis.of(readings, ResourceRules.ALL)),
          atMs < request.duration().toMillis()
              ? Optional.of("The watch was interrupted after " + Words.seconds(atMs) + ".")
              : DoctorVerdict.doubtAbout(own));
    }
  }

  static Visit none() {
    return new Visit(Instant.now(), List.of(), Diagnosis.EMPTY, Optional.empty());
  }

  long watchedMs() {
    return samples.isEmpty() ? 0 : samples.get(samples.size() - 1).endMs();
  }

  Visit with(Diagnosis more) {
    return new Visit(start, samples, found.and(more), doubt);
  }

  Visit doubted(Optional<String> why) {
    return new Visit(start, samples, found, why.or(() -> doubt));
  }
}
