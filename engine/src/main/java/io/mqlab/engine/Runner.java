package io.mqlab.engine;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.result.Progress;
import io.mqlab.api.scenario.FaultKind;
import io.mqlab.api.scenario.Payload;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.engine.load.Payloads;
import io.mqlab.engine.measure.DiskGuard;
import io.mqlab.engine.shard.Terms;
import io.mqlab.lab.Cache;
import io.mqlab.lab.Downloads;
import io.mqlab.lab.Scratch;
import io.mqlab.lab.fault.Needs;
import io.mqlab.lab.host.Lab;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.lab.remote.RemoteLab;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Draft;
import io.mqlab.store.scenario.Resolved;
import io.mqlab.store.scenario.Resolver;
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

/** The way in: a scenario goes in, and a run folder with a result comes out. */
public final class Runner {
  private final Map<String, String> environment;
  private final Class<?> childMain;
  private final Controls.StressSearch stressSearch;
  private final Progress.Listener progress;
  private final BooleanSupplier interrupted;

  /**
   * Makes a runner.
   *
   * @param childMain a program that calls {@link Child#serve}, to be run in new namespaces, and
   *     with an argument {@link HostAgent#serve}
   * @param interrupted whether to heal, stop and report now
   */
  public Runner(
      Map<String, String> environment,
      Class<?> childMain,
      Controls.StressSearch stressSearch,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    this.environment = environment;
    this.childMain = childMain;
    this.stressSearch = stressSearch;
    this.progress = progress;
    this.interrupted = interrupted;
  }

  public Resolved resolve(Draft draft) {
    PlugInConsent.require(draft, environment);
    return Resolver.resolve(draft, environment, Brokers::serving);
  }

  /** Runs the scenario. No secret is in what it says, throws or leaves in the folder. */
  public RunFolder run(Resolved resolved) {
    return hidingSecrets(resolved, () -> validateAndRun(resolved));
  }

  /** Does one shard's share of the scenario. */
  public RunFolder runShard(Resolved resolved, Terms terms) {
    validate(resolved);
    return hidingSecrets(
        resolved,
        () ->
            inFolder(
                resolved,
                terms.id(),
                run -> {
                  ShardGroup group = new ShardGroup(run, terms, environment);
                  Lifecycle.conduct(
                      run, group, group::join, DiskGuard.of(run.folder(), Optional.empty()));
                }));
  }

  /** Refuses settings and payloads that {@link #run} would refuse. It contacts nothing. */
  public void validate(Resolved resolved) {
    hidingSecrets(resolved, () -> check(resolved));
  }

  /**
   * Finds or fetches the broker to start, if any, and refuses what it or this machine cannot do.
   */
  public void install(Resolved resolved) {
    if (resolved.scenario().startsCluster()) {
      hidingSecrets(resolved, () -> releases(resolved));
    }
  }

  /** The cluster of this scenario, started if need be, for many runs. Its logs go to the folder. */
  public Venue hold(Resolved resolved, RunFolder folder) {
    Runner quiet = new Runner(environment, childMain, stressSearch, event -> {}, interrupted);
    Optional<Venue.Held> held =
        resolved.scenario().startsCluster()
            ? Optional.of(hidingSecrets(resolved, () -> startToHold(resolved, folder)))
            : Optional.empty();
    return new Venue(quiet, held, folder, resolved.secrets(), progress);
  }

  private Venue.Held startToHold(Resolved resolved, RunFolder folder) {
    Scenario scenario = resolved.scenario();
    Broker broker = check(resolved);
    Releases releases = releases(resolved);
    Scratch scratch = scratchFor(scenario);
    @Nullable Lab lab = null;
    try {
      lab =
          scenario.sharesMachine()
              ? Lab.onLoopback(Deployed.hostNames(broker, scenario), scratch.path())
              : overSsh(resolved, releases);
      return new Venue.Held(
          scratch,
          Deployed.start(broker, scenario, releases, lab, folder.logs(), progress, interrupted));
    } catch (RuntimeException e) {
      try (scratch;
          Lab unused = lab) {
        folder.scrubLogs(resolved.secrets());
        throw e;
      }
    }
  }

  private Releases releases(Resolved resolved) {
    Scenario scenario = resolved.scenario();
    if (scenario.sharesMachine() && !scenario.faults().injected().isEmpty()) {
      Needs.check(scenario.faults(), Namespaces.probe());
    }
    return Releases.install(
        resolved.broker(), scenario, new Downloads(Cache.from(environment), progress, interrupted));
  }

  private RemoteLab overSsh(Resolved resolved, Releases releases) {
    Scenario scenario = resolved.scenario();
    Broker broker = resolved.broker();
    return RemoteLab.forNodes(
        scenario,
        Deployed.hostNames(broker, scenario),
        releases.all(),
        hosts -> broker.deploy(scenario, releases.first(), hosts),
        childMain,
        progress,
        interrupted);
  }

  RunFolder runIn(Optional<Deployed> held, DiskGuard disks, Resolved resolved) {
    validate(resolved);
    return hidingSecrets(
        resolved,
        () ->
            inFolder(
                resolved,
                run ->
                    Lifecycle.conduct(
                        run,
                        Peers.NONE,
                        teardown ->
                            held.map(it -> Stage.join(run, it, teardown))
                                .orElseGet(() -> Stage.connect(run, Optional.empty(), teardown)),
                        disks)));
  }

  private Scratch scratchFor(Scenario scenario) {
    Path dataDir = scenario.sharesMachine() ? scenario.cluster().dataDir() : null;
    return Scratch.createIn(dataDir != null ? dataDir : Cache.from(environment).folder("data"));
  }

  private static <T> T hidingSecrets(Resolved resolved, Supplier<T> action) {
    return Secrets.hiding(resolved.secrets()::scrub, action);
  }

  private static Broker check(Resolved resolved) {
    Scenario scenario = resolved.scenario();
    Broker broker = resolved.broker();
    broker.validate(scenario);
    if (scenario.load().payload() instanceof Payload.Lines lines) {
      Payloads.of(lines, scenario.seed());
    }
    return broker;
  }

  private RunFolder validateAndRun(Resolved resolved) {
    Scenario scenario = resolved.scenario();
    check(resolved);
    if (!scenario.startsCluster()) {
      return onUsersCluster(resolved);
    }
    Releases releases = releases(resolved);
    if (!scenario.sharesMachine()) {
      return inFolder(
          resolved,
          run -> {
            try (Lab lab = overSsh(resolved, releases)) {
              Lifecycle.onOwnCluster(run, releases, lab);
            }
          });
    }
    try (Scratch scratch = scratchFor(scenario)) {
      return inFolder(
          resolved,
          run -> {
            if (Namespaces.probe() instanceof Namespaces.Available available) {
              new Parent(run, childMain).supervise(available, releases, scratch.path());
            } else {
              Lab lab = Lab.onLoopback(run.hostNames(), scratch.path());
              Lifecycle.onOwnCluster(run, releases, lab);
            }
          });
    }
  }

  private RunFolder onUsersCluster(Resolved resolved) {
    Scenario scenario = resolved.scenario();
    List<String> faults = scenario.faults().injected().stream().map(FaultKind::toString).toList();
    if (!faults.isEmpty() && !resolved.allowsFaults()) {
      throw new BadInputException(
          "this run would inject "
              + Words.list(faults)
              + " on "
              + Words.some(scenario.cluster().hosts().all().stream().map(SshHost::name).toList())
              + ", and so disturb all who use that cluster. Give --allow-faults if you mean it.");
    }
    return inFolder(
        resolved,
        run -> {
          try (RemoteLab hosts =
              scenario.cluster().hosts().any()
                  ? RemoteLab.around(scenario, childMain, progress, interrupted)
                  : null) {
            Lifecycle.conduct(
                run,
                Peers.NONE,
                teardown -> Stage.connect(run, Optional.ofNullable(hosts), teardown),
                DiskGuard.of(run.folder(), Optional.empty()));
          }
        });
  }

  private RunFolder inFolder(Resolved resolved, Consumer<Run> body) {
    return inFolder(resolved, new SecureRandom().nextLong(), body);
  }

  private RunFolder inFolder(Resolved resolved, long id, Consumer<Run> body) {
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
      body.accept(new Run(resolved, id, folder, scrubbed, interrupted, stressSearch, Clock.SYSTEM));
      return folder;
    } catch (MqlabException e) {
      folder.discardIfUnused(resolved.out().isEmpty());
      throw e;
    } finally {
      folder.scrubLogs(secrets);
    }
  }
}
