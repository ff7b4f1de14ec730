package io.mqlab.engine.run;

import static io.mqlab.api.BadInputException.refuseIf;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.engine.PlugIns;
import io.mqlab.engine.Run;
import io.mqlab.engine.cluster.ClusterUnderTest;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.Releases;
import io.mqlab.engine.cluster.StartedCluster;
import io.mqlab.engine.run.shard.ShardConfig;
import io.mqlab.engine.run.shard.ShardGroup;
import io.mqlab.engine.workload.Peers;
import io.mqlab.engine.workload.queue.LoadControl;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.LocalLab;
import io.mqlab.lab.fault.FaultRequirements;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.lab.remote.RemoteLab;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Resolver;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.ScenarioFile;
import io.mqlab.store.scenario.Secrets;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way in: a scenario goes in, and a run folder with a result comes out. This decides where a
 * run takes place, and {@link Lifecycle} does the rest.
 */
public final class Runner {
  private final Map<String, String> environment;
  private final Class<?> childMain;
  private final LoadControl.StressSearch stressSearch;
  private final Progress.Listener progress;
  private final BooleanSupplier interrupted;

  /**
   * Makes a runner.
   *
   * @param childMain a program that calls {@link ChildJvm#serve}, to be run in new namespaces, and
   *     with an argument {@link HostAgent#serve}
   * @param interrupted whether to heal, stop and report now
   */
  public Runner(
      Map<String, String> environment,
      Class<?> childMain,
      LoadControl.StressSearch stressSearch,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    this.environment = environment;
    this.childMain = childMain;
    this.stressSearch = stressSearch;
    this.progress = progress;
    this.interrupted = interrupted;
  }

  /** The plug-in can be asked about the result on this thread, even if it needs --client-jar. */
  public ResolvedScenario resolve(ScenarioDraft draft) {
    Consent.require(draft, environment);
    ResolvedScenario resolved = Resolver.resolve(draft, environment, PlugIns::serving);
    resolved.useClasses();
    return resolved;
  }

  /** Runs the scenario. No secret is in what it says, throws or leaves in the folder. */
  public RunFolder run(ResolvedScenario resolved) {
    return validated(
        resolved,
        () ->
            resolved.scenario().startsCluster()
                ? onOwnCluster(resolved)
                : onUsersCluster(resolved));
  }

  private RunFolder onOwnCluster(ResolvedScenario resolved) {
    Releases releases = releases(resolved);
    if (!resolved.scenario().sharesMachine()) {
      return inFolder(
          resolved,
          lifecycle -> {
            try (Lab lab = overSsh(resolved, releases)) {
              lifecycle.onOwnCluster(releases, lab);
            }
          });
    }
    try (ScratchFolder scratch = scratchFor(resolved.scenario())) {
      return inFolder(
          resolved,
          lifecycle -> {
            Optional<Namespaces.Available> namespaces = namespacesFor(resolved.scenario());
            if (namespaces.isPresent()) {
              // The child goes on in ChildJvm.serve, with a Lifecycle of its own.
              new ChildLauncher(lifecycle.run(), childMain)
                  .supervise(namespaces.get(), releases, scratch.path());
            } else {
              try (Lab lab = onLoopback(resolved, scratch)) {
                lifecycle.onOwnCluster(releases, lab);
              }
            }
          });
    }
  }

  /**
   * An application keeps this machine's network, and its user's identity unless disks must fail.
   */
  private static Optional<Namespaces.Available> namespacesFor(Scenario scenario) {
    boolean app = scenario.app().isPresent();
    boolean disks = scenario.faults().cutsPower() || scenario.faults().needs(FaultKind.Need.VOLUME);
    return (!app || disks) && Namespaces.probe() instanceof Namespaces.Available available
        ? Optional.of(app ? available.onThisNetwork() : available)
        : Optional.empty();
  }

  private RunFolder onUsersCluster(ResolvedScenario resolved) {
    Scenario scenario = resolved.scenario();
    List<String> faults = scenario.faults().injected().stream().map(FaultKind::toString).toList();
    if (!faults.isEmpty() && !resolved.get(Option.ALLOW_FAULTS, Boolean.class)) {
      throw new BadInputException(
          "this run would inject %s on ".formatted(Words.list(faults))
              + Words.some(scenario.cluster().hosts().all().stream().map(SshHost::name).toList())
              + ", and so disturb all who use that cluster. Give --allow-faults if you mean it.");
    }
    return inFolder(
        resolved,
        lifecycle -> {
          Run run = lifecycle.run();
          try (RemoteLab hosts =
              scenario.cluster().hosts().any()
                  ? RemoteLab.forUsersCluster(scenario, childMain, progress, interrupted)
                  : null) {
            lifecycle.conduct(
                teardown -> ClusterUnderTest.connect(run, Optional.ofNullable(hosts), teardown),
                Peers.NONE,
                DiskGuard.of(run.folder(), Optional.empty()));
          }
        });
  }

  /** Does one shard's share of the scenario. */
  public RunFolder runShard(ResolvedScenario resolved, ShardConfig config) {
    Consumer<Lifecycle> asShard =
        lifecycle -> {
          Run run = lifecycle.run();
          ShardGroup group = new ShardGroup(run, config, environment);
          lifecycle.conduct(group::join, group, DiskGuard.of(run.folder(), Optional.empty()));
        };
    return validated(resolved, () -> inFolder(resolved, config.id(), asShard));
  }

  /** Refuses settings and payloads that {@link #run} would refuse. It contacts nothing. */
  public void validate(ResolvedScenario resolved) {
    validated(resolved, () -> resolved);
  }

  /**
   * Finds or fetches the broker to start, if any, and refuses what it or this machine cannot do.
   */
  public void install(ResolvedScenario resolved) {
    Secrets.hiding(resolved.secrets()::scrub, () -> resolved.withClientJars(downloads()));
    if (resolved.scenario().startsCluster()) {
      Secrets.hiding(resolved.secrets()::scrub, () -> releases(resolved));
    }
  }

  /** The cluster of this scenario, started if need be, for many runs. Its logs go to the folder. */
  public SharedCluster hold(ResolvedScenario resolved, RunFolder folder) {
    refuseIf(
        resolved.scenario().app().isPresent(),
        "--app goes with verify, bench and stress. To compare settings, give them --vary.");
    Runner quiet = new Runner(environment, childMain, stressSearch, event -> {}, interrupted);
    Optional<SharedCluster.Held> held =
        resolved.scenario().startsCluster()
            ? Optional.of(validated(resolved, () -> startToHold(resolved, folder)))
            : Optional.empty();
    return new SharedCluster(quiet, held, folder, resolved.secrets(), progress);
  }

  private SharedCluster.Held startToHold(ResolvedScenario resolved, RunFolder folder) {
    Scenario scenario = resolved.scenario();
    Releases releases = releases(resolved);
    ScratchFolder scratch = scratchFor(scenario);
    @Nullable Lab lab = null;
    try {
      lab = scenario.sharesMachine() ? onLoopback(resolved, scratch) : overSsh(resolved, releases);
      return new SharedCluster.Held(
          scratch,
          StartedCluster.start(resolved, releases, lab, folder.logs(), progress, interrupted));
    } catch (RuntimeException e) {
      try (scratch;
          Lab unused = lab) {
        folder.scrubLogs(resolved.secrets());
        throw e;
      }
    }
  }

  /** One of a {@link SharedCluster}'s runs. */
  RunFolder run(ResolvedScenario resolved, Consumer<Lifecycle> body) {
    return validated(resolved, () -> inFolder(resolved, body));
  }

  /** Does something once the plug-in has accepted the scenario, and lets no secret out. */
  private static <T> T validated(ResolvedScenario resolved, Supplier<T> action) {
    Scenario scenario = resolved.scenario();
    return Secrets.hiding(
        resolved.secrets()::scrub,
        () -> {
          resolved.broker().validate(scenario);
          if (scenario.load().payload() instanceof Payload.Lines lines) {
            Payloads.of(lines, scenario.seed());
          }
          return action.get();
        });
  }

  private Releases releases(ResolvedScenario resolved) {
    Scenario scenario = resolved.scenario();
    if (scenario.sharesMachine() && (scenario.delaysLinks() || scenario.faults().any())) {
      FaultRequirements.check(scenario, resolved.broker(), Namespaces.probe());
    }
    return Releases.install(resolved.broker(), scenario, downloads());
  }

  private Downloads downloads() {
    return new Downloads(Cache.from(environment), progress, interrupted);
  }

  private static Lab onLoopback(ResolvedScenario resolved, ScratchFolder scratch) {
    List<String> names = StartedCluster.hostNames(resolved);
    return FaultRequirements.needsRelay(resolved.scenario(), /* inNamespaces= */ false)
        ? LocalLab.behindRelay(resolved.scenario(), names, scratch.path())
        : LocalLab.onLoopback(names, scratch.path());
  }

  private RemoteLab overSsh(ResolvedScenario resolved, Releases releases) {
    Scenario scenario = resolved.scenario();
    return RemoteLab.forNodes(
        scenario,
        StartedCluster.hostNames(resolved),
        releases.all(),
        hosts -> resolved.broker().deploy(scenario, releases.first(), hosts),
        childMain,
        progress,
        interrupted);
  }

  private ScratchFolder scratchFor(Scenario scenario) {
    Path dataDir = scenario.sharesMachine() ? scenario.cluster().dataDir() : null;
    return ScratchFolder.createIn(
        dataDir != null ? dataDir : Cache.from(environment).folder("data"));
  }

  private RunFolder inFolder(ResolvedScenario resolved, Consumer<Lifecycle> body) {
    return inFolder(resolved, new SecureRandom().nextLong(), body);
  }

  private RunFolder inFolder(ResolvedScenario planned, long id, Consumer<Lifecycle> body) {
    ResolvedScenario resolved = planned.withClientJars(downloads());
    RunFolder folder = RunFolder.create(resolved.out(), resolved.scenario().name());
    Secrets secrets = resolved.secrets();
    Progress.Listener scrubbed =
        event ->
            progress.on(
                event instanceof Progress.Note note
                    ? new Progress.Note(secrets.scrub(note.text()))
                    : event);
    folder.write(folder.scenario(), ScenarioFile.toYaml(resolved.draft()));
    try {
      Run run = new Run(resolved, id, folder, scrubbed, interrupted, Clock.SYSTEM);
      body.accept(new Lifecycle(run, stressSearch));
      return folder;
    } catch (MqlabException e) {
      folder.discardIfUnused(resolved.out().isEmpty());
      throw e;
    } finally {
      folder.scrubLogs(secrets);
    }
  }
}
