package io.mqlab.engine.run.shard;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.ability.Sharing;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import java.util.List;

/** What a scenario means when several processes share it, and which cannot be shared. */
public final class ShardRules {
  private ShardRules() {}

  /** One producer and one consumer for each shard, and a seed on which all agree. */
  public static ScenarioDraft withDefaults(ScenarioDraft draft, int shards, String runId) {
    ScenarioDraft filled = draft;
    for (Option clients : List.of(Option.PRODUCERS, Option.CONSUMERS)) {
      filled = filled.has(clients) ? filled : filled.with(clients, String.valueOf(shards));
    }
    return filled.has(Option.SEED)
        ? filled
        : filled.with(
            Option.SEED, String.valueOf(Math.floorMod(ShardConfig.digest(runId), 1_000_000)));
  }

  /** Refuses what the shards could not do, or not judge. It contacts nothing. */
  public static Sharing check(ResolvedScenario resolved, int shards) {
    Scenario scenario = resolved.scenario();
    Load load = scenario.load();
    refuseIf(scenario.mode() != Mode.BENCH, "only bench takes its load from several workers.");
    refuseIf(
        !(scenario.target() instanceof Target.Running),
        "workers need the URL of a running cluster that each can reach. One that mqlab starts"
            + " belongs to a single process.");
    refuseIf(resolved.draft().has(Option.PLUGIN), "workers do not take --plugin.");
    refuseIf(scenario.faults().any(), "workers inject no faults. Test those from one machine.");
    refuseIf(
        scenario.cluster().hosts().any(),
        "workers do not log in to the brokers' hosts. Leave out --hosts.");
    refuseIf(load.backlogBytes().isPresent(), "--backlog is timed by one process, not by workers.");
    refuseIf(load.producers() == 0, "a run with workers needs producers.");
    int clients = load.producers() + load.readingGroups() * load.consumers();
    refuseIf(
        clients < shards,
        "--producers and --consumers are totals, and %s would leave some of the %s workers idle."
            .formatted(Words.count(clients, "client"), shards));
    Sharing sharing =
        resolved
            .broker()
            .ability(Sharing.class)
            .orElseThrow(
                () -> new BadInputException(resolved.broker().name() + " takes no workers."));
    sharing.validate(scenario);
    return sharing;
  }
}
