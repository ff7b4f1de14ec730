package io.mqlab.study.hunt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.FaultKind.Need;
import io.mqlab.api.scenario.FaultPlan;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Scope;
import io.mqlab.cli.ChildMain;
import io.mqlab.engine.run.Runner;
import io.mqlab.lab.fault.Faults;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.stress.Stress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** It is here because it needs the real plug-ins. It starts nothing. */
class ScenarioSpaceTest {
  private static final Runner RUNNER =
      new Runner(Map.of(), ChildMain.class, Stress::search, event -> {}, () -> false);

  private static List<Scenario> draw(int runs, long seed, String... assignments) {
    Map<String, String> values = new HashMap<>(Map.of("mode", "verify"));
    for (String assignment : assignments) {
      values.put(assignment.split("=", 2)[0], assignment.split("=", 2)[1]);
    }
    ScenarioDraft given = ScenarioDraft.EMPTY.withAll(values, "--set");
    Preferences preferences = new Preferences();
    ScenarioSpace space =
        new ScenarioSpace(
            given,
            draft -> {
              ResolvedScenario resolved = RUNNER.resolve(draft);
              RUNNER.validate(resolved);
              return resolved;
            },
            resolved -> {},
            given.has(Option.FAULT)
                ? given.faults()
                : Faults.kinds().stream().filter(FaultKind::injected).toList(),
            preferences,
            seed);
    List<Scenario> all = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      Draw draw = space.next();
      preferences.learn(draw.ingredients(), 0);
      all.add(RUNNER.resolve(draw.draft()).scenario());
    }
    return all;
  }

  @Test
  void kafkaIsNeverAskedToSurviveMoreThanItPromises() {
    List<Scenario> runs =
        draw(150, 1, "target=kafka", "fault=crash-all-nodes,crash-random-nodes,wipe-disk,bridge");

    assertThat(runs).anyMatch(it -> it.faults().cutsPower());
    for (Scenario run : runs) {
      FaultPlan plan = run.faults();
      if (plan.cutsPower()
          && !run.settings().in(Scope.BROKER).containsKey("log.flush.interval.messages")) {
        assertThat(plan.kinds()).doesNotContain(Faults.kind("crash-all-nodes"));
        assertThat(plan.targets()).isNotEmpty();
        assertThat(plan.overlap()).isOne();
      }
      if (plan.needs(Need.DAMAGE) && plan.overlap() > 1) {
        assertThat(run.cluster().controllers()).isPositive();
      }
    }
  }

  @Test
  void optionsThatLeaveOnlyExcessAreRefused() {
    assertThatThrownBy(
            () -> draw(1, 1, "target=kafka", "fault=crash-all-nodes", "topic.flush.messages=9"))
        .hasMessageContaining("may destroy more than the system promises");
    assertThatThrownBy(() -> draw(1, 1, "target=rabbitmq", "timeline=at 1s wipe all"))
        .hasMessageContaining("may destroy more than the system promises");
  }

  @Test
  void theUsersOptionsHoldInEveryRun() {
    assertThat(
            draw(
                30,
                2,
                "target=kafka",
                "workload=queue",
                "partitions=5",
                "client.linger.ms=7",
                "request=Produce"))
        .allSatisfy(
            run -> {
              assertThat(run.queues()).isTrue();
              assertThat(run.topics()).hasFieldOrPropertyWithValue("partitions", 5);
              assertThat(run.settings().in(Scope.PRODUCER)).doesNotContainKey("linger.ms");
              assertThat(run.faults().options()).containsEntry("request", "Produce");
            });
  }

  @Test
  void anOptionOfOneFaultKeepsThatFaultInEveryRun() {
    assertThat(draw(40, 1, "target=kafka", "broker-version=3.9.2", "to-version=4.4.0"))
        .allMatch(run -> run.faults().kinds().contains(Faults.kind("rolling-restart")));
  }

  @Test
  void nothingIsDrawnThatWouldBreakThePromiseByItself() {
    assertThat(draw(60, 1, "target=rabbitmq", "guarantee=ordered"))
        .allMatch(run -> run.load().consumers() == 1);
    assertThat(draw(60, 1, "target=kafka", "guarantee=ordered", "size=64KiB"))
        .noneMatch(run -> run.settings().in(Scope.CONSUMER).containsValue("share"))
        .noneMatch(run -> run.settings().in(Scope.TOPIC).containsKey("max.message.bytes"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"kafka", "rabbitmq", "rocketmq", "etcd"})
  void aSeedGivesTheSameRunsAndSoonTriesMostFaults(String target) {
    List<Scenario> runs = draw(25, 3, "target=" + target);

    assertThat(draw(3, 3, "target=" + target)).isEqualTo(runs.subList(0, 3));
    assertThat(runs.stream().flatMap(it -> it.faults().kinds().stream()).distinct())
        .hasSizeGreaterThan(17);
  }
}
