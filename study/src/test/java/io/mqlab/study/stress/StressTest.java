package io.mqlab.study.stress;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.result.run.StressResult;
import io.mqlab.store.run.Json;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The search against simulated systems whose limits are known. */
class StressTest {
  @ParameterizedTest
  @ValueSource(doubles = {130, 2500, 47_000, 1_300_000})
  void findsAPlainLimitFromBelowOrAbove(double capacity) {
    StressResult result = search(new SimulatedSystem(capacity, 0));

    assertThat(result.sustainablePerSecond()).isBetween(0.93 * capacity, 1.015 * capacity);
    assertThat(result.unsustainablePerSecond()).isGreaterThan(capacity);
    assertThat(result.overload().response()).isEqualTo(StressResult.Response.SLOWED);
    assertThat(result.overload().recoveryMs()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1100, 3000, 20_000})
  void isNotFlatteredByCreditThatForgivesAShortStep(double capacity) {
    StressResult result = search(new SimulatedSystem(capacity, 2 * capacity));

    assertThat(result.steps())
        .anyMatch(step -> step.failure() == null && step.offeredPerSecond() > 1.1 * capacity);
    assertThat(result.sustainablePerSecond()).isBetween(0.9 * capacity, 1.1 * capacity);
  }

  @Test
  void oneStallInAShortStepDoesNotSetTheLimit() {
    SimulatedSystem system = new SimulatedSystem(3300, 0);
    system.stallsAtMs = 7000;

    StressResult result = search(system);

    assertThat(result.steps().get(1).failure()).isNotNull();
    assertThat(result.sustainablePerSecond()).isBetween(3100.0, 3350.0);
  }

  @Test
  void aSystemThatTakesNothingHasNoSustainableRate() {
    SimulatedSystem system = new SimulatedSystem(5000, 0);
    system.refusesAbove = 0;

    StressResult result = search(system);

    assertThat(result.sustainablePerSecond()).isNull();
    assertThat(result.steps())
        .isNotEmpty()
        .allSatisfy(step -> assertThat(step.failure()).contains("failed"));
  }

  @Test
  void tellsRefusalFromACrashWhichItRestarts() {
    SimulatedSystem refusing = new SimulatedSystem(5000, 0);
    refusing.refusesAbove = 9000;
    SimulatedSystem crashing = new SimulatedSystem(5000, 0);
    crashing.crashesAbove = 9000;

    assertThat(search(refusing).overload().response()).isEqualTo(StressResult.Response.REFUSED);
    StressResult.Overload crash = search(crashing).overload();
    assertThat(crash.response()).isEqualTo(StressResult.Response.CRASHED);
    assertThat(crash.restarted()).containsExactly("n1");
    assertThat(crash.recoveryMs()).isNotNull();
  }

  @Test
  void anInterruptedSearchClaimsNothingThatItDidNotConfirm() {
    SimulatedSystem system = new SimulatedSystem(5000, 0);
    system.stopsAtMs = 20_000;

    StressResult result = search(system);

    assertThat(result.steps()).isNotEmpty();
    assertThat(result.sustainablePerSecond()).isNull();
  }

  @Test
  void aSlowSpellThatEndsBeforeTheOverloadIsSearchedPast() {
    SimulatedSystem system = slowUntilTheOverload();

    StressResult result = search(system);

    assertThat(result.contradiction()).isEmpty();
    assertThat(result.overturned())
        .extracting(StressResult.Step::offeredPerSecond)
        .contains(2660.0);
    assertThat(result.sustainablePerSecond()).isBetween(9300.0, 10_150.0);
    assertThat(result.overload().response()).isEqualTo(StressResult.Response.SLOWED);
  }

  @Test
  void anOverloadThatFailsCanStillShowThatMoreCanBeCarried() {
    SimulatedSystem system = new SimulatedSystem(5000, 0);
    long overloadMs = overloadStartMs(new SimulatedSystem(2600, 0));
    system.health = millis -> millis <= overloadMs ? 0.52 : 1;

    assertThat(search(system).sustainablePerSecond()).isBetween(4650.0, 5075.0);
  }

  @Test
  void aContradictionThatStaysIsToldAndTheSearchEnds() {
    SimulatedSystem system = new SimulatedSystem(50_000, 0);
    system.refuses = rate -> rate > 2600 && rate < 4500;

    StressResult result = search(system);

    assertThat(result.contradiction().orElseThrow())
        .matches("2,6.0/s did not hold .*, yet 5,.*/s held for 15.0 s");
    assertThat(result.steps()).hasSizeLessThan(20);
    assertThat(Json.line(result)).doesNotContain("contradict", "overturned", "carried");
  }

  @Test
  void steadySystemsNeverContradictThemselves() {
    SplittableRandom random = new SplittableRandom(1);
    for (int run = 0; run < 100; run++) {
      double capacity = Math.pow(10, random.nextDouble(2, 6));
      double credit = run % 2 == 0 ? 0 : capacity * random.nextDouble(12);
      SimulatedSystem system = new SimulatedSystem(capacity, credit);
      system.health = millis -> random.nextDouble(0.8, 1.2);

      StressResult result = search(system);

      assertThat(result.sustainablePerSecond()).as("run %d", run).isNotNull();
      assertThat(result.contradiction()).as("run %d", run).isEmpty();
      assertThat(result.overturned()).as("run %d", run).isEmpty();
    }
  }

  private static SimulatedSystem slowUntilTheOverload() {
    long overloadMs = overloadStartMs(new SimulatedSystem(2600, 0));
    SimulatedSystem system = new SimulatedSystem(10_000, 0);
    system.health = millis -> millis <= overloadMs ? 0.26 : 1;
    return system;
  }

  private static long overloadStartMs(SimulatedSystem system) {
    List<StressResult.Step> steps = search(system).steps();
    return steps.get(steps.size() - 1).startMs();
  }

  private static StressResult search(SimulatedSystem system) {
    return Stress.search(SimulatedSystem.SCENARIO, system);
  }
}
