package io.mqlab.engine.judge;

import io.mqlab.api.Clock;
import io.mqlab.api.Names;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Partition;
import io.mqlab.api.deploy.Artifacts;
import io.mqlab.api.deploy.Deployment;
import io.mqlab.api.deploy.Host;
import io.mqlab.api.deploy.Installation;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.record.ClockSkew;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.measure.Meter;
import io.mqlab.engine.record.measure.SavedMeasurements;
import io.mqlab.result.run.BacklogResult;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.NodeTimeline;
import io.mqlab.result.run.Phases;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Writes the parts of a record that a test has no interest in. */
final class TestRecords {
  private TestRecords() {}

  /** By default, 1,000 messages in ten seconds. Options are written {@code KEY=VALUE}. */
  static ResolvedScenario resolve(Mode mode, String options) {
    return resolveAlone(mode, "producers=2 consumers=1 " + options);
  }

  /** With no producers or consumers named, as for an application. */
  static ResolvedScenario resolveAlone(Mode mode, String options) {
    ScenarioDraft draft = ScenarioDraft.EMPTY.with(Option.MODE, mode.toString());
    for (String option :
        ("target=made-up rate=100 duration=10s warmup=0s fault=none " + options).split(" ", -1)) {
      if (!option.isEmpty()) {
        String[] parts = option.split("=", 2);
        draft = draft.with(Names.parse(Option.class, "option", parts[0]), parts[1]);
      }
    }
    return Resolver.resolve(draft, Map.of(), (target, jar) -> new MadeUp());
  }

  static Evidence evidence(
      boolean drained, boolean logRead, Map<Partition, Long> starts, boolean removesUnseen) {
    return new Evidence(
        drained, logRead, logRead, Recorder.Place.of(starts), List.of(), removesUnseen, false);
  }

  /** Ends a shard's record, with nothing measured. */
  static void finish(
      Recorder recorder,
      ResolvedScenario resolved,
      Shard shard,
      Evidence evidence,
      RunFolder folder) {
    recorder.finish(evidence);
    SavedMeasurements measured = measureNothing(resolved, folder);
    write(
        folder,
        resolved,
        shard,
        ClockSkew.NONE,
        clients(measured, 0, 1, new Observations.Sending(0, 0), evidence, null, List.of(), null),
        cluster(false, Map.of(), List.of()));
  }

  static SavedMeasurements measureNothing(ResolvedScenario resolved, RunFolder folder) {
    try (SampleWriter series = folder.writeSamples()) {
      series.begin(Instant.EPOCH);
      return new Meter(
              resolved.scenario(),
              /* unconfirmed= */ false,
              Map::of,
              new RunClock(Clock.SYSTEM),
              progress -> {})
          .finish(series, text -> text);
    }
  }

  static Observations.ClientsSeen clients(
      SavedMeasurements measured,
      long loadEndMs,
      long endMs,
      Observations.Sending sending,
      Evidence evidence,
      String cutShort,
      List<FaultRecord> faults,
      BacklogResult backlog) {
    return new Observations.ClientsSeen(
        Instant.EPOCH.toString(),
        new Phases(measured.warmupEndMs(), loadEndMs, endMs),
        measured,
        sending,
        evidence,
        cutShort,
        faults,
        null,
        backlog,
        null,
        null);
  }

  static Observations.ClusterSeen cluster(
      boolean unconfirmed, Map<String, String> crashes, List<NodeTimeline> nodes) {
    return new Observations.ClusterSeen(
        "made-up", 3, true, true, unconfirmed, nodes, crashes, List.of(), Map.of(), null);
  }

  static void write(
      RunFolder folder,
      ResolvedScenario resolved,
      Shard shard,
      ClockSkew clockError,
      Observations.ClientsSeen clients,
      Observations.ClusterSeen cluster) {
    folder.write(
        folder.shard(),
        Json.indented(
            new Observations(
                RunResult.FORMAT,
                shard,
                "1",
                RunPlan.of(resolved),
                shard.count() == 1 ? null : new Observations.Worker(1, clockError, 0),
                clients,
                cluster,
                List.of(),
                null,
                Map.of(),
                Map.of())));
  }

  private static final class MadeUp implements Broker, OutsideClients {
    @Override
    public int usualPort() {
      return 1;
    }

    @Override
    public String name() {
      return "made-up";
    }

    @Override
    public void validate(Scenario scenario) {}

    @Override
    public Installation install(Scenario scenario, Artifacts artifacts) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Deployment deploy(Scenario scenario, Installation installation, List<Host> hosts) {
      throw new UnsupportedOperationException();
    }
  }
}
