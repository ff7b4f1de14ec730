package io.mqlab.engine.up;

import io.mqlab.api.CannotRunException;
import io.mqlab.api.Causes;
import io.mqlab.api.Clock;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.deploy.OpenCluster;
import io.mqlab.api.deploy.OutsideClients;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.check.Verdict;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.RunClock;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.ClientAccess;
import io.mqlab.engine.cluster.DiskGuard;
import io.mqlab.engine.cluster.Releases;
import io.mqlab.engine.cluster.StartedCluster;
import io.mqlab.lab.ScratchFolder;
import io.mqlab.lab.cluster.Lab;
import io.mqlab.lab.cluster.LocalLab;
import io.mqlab.lab.control.ControlFolder;
import io.mqlab.lab.control.ControlServer;
import io.mqlab.lab.control.FaultRequest;
import io.mqlab.lab.fault.FaultTargets;
import io.mqlab.lab.fetch.Cache;
import io.mqlab.lab.fetch.Downloads;
import io.mqlab.result.Result;
import io.mqlab.result.run.FaultRecord;
import io.mqlab.result.run.Progress;
import io.mqlab.result.run.UpResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A cluster on this machine's loopback, held for the user's own clients until it is closed. */
public final class HeldCluster implements AutoCloseable {
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(500);

  private final UpRequest request;
  private final RunFolder folder;
  private final Teardown teardown;
  private final StartedCluster started;
  private final RunClock clock = new RunClock(Clock.SYSTEM);
  private final ThreadSet.Failure watchFailure = new ThreadSet.Failure();
  private final ClusterProblems problems;
  private final DiskGuard disks;
  private final TopicWatch topics;
  private final RequestedFaults faults;
  private final Instant startedAt;
  private final ClientAccess access;

  private HeldCluster(
      UpRequest request,
      RunFolder folder,
      Teardown teardown,
      Map<String, String> environment,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    ResolvedScenario resolved = request.resolved();
    Scenario scenario = resolved.scenario();
    this.request = request;
    this.folder = folder;
    this.teardown = teardown;
    this.problems = new ClusterProblems(resolved.secrets(), progress);
    ControlFolder sockets = ControlFolder.of(environment);
    Cache cache = Cache.from(environment);
    Lab lab = lab(request, cache, teardown);
    this.disks = DiskGuard.of(folder, lab.dataFolder());
    request
        .relayObstacle()
        .ifPresent(
            why -> progress.note("Note: only faults on processes can be had, since " + why + "."));
    Releases releases =
        Releases.install(resolved.broker(), scenario, new Downloads(cache, progress, interrupted));
    this.started =
        StartedCluster.start(resolved, releases, lab, folder.logs(), progress, interrupted);
    started.readRequests(resolved.broker());
    teardown.add(started.cluster()::close);
    OpenCluster open = started.open(request.topics(), teardown, folder.logs(), interrupted);

    FaultTargets targets = started.targets(resolved, Optional.empty());
    this.startedAt = clock.begin();
    this.topics = new TopicWatch(open, request.topics(), targets, clock);
    this.faults = new RequestedFaults(request, lab, targets, topics, progress, clock);
    topics.poll();
    ControlServer orders = new ControlServer(sockets, resolved.broker().name(), this::handle);
    teardown.add(orders::close);
    this.access = ClientAccess.of(open, Map.of(ControlFolder.VARIABLE, orders.socket().toString()));
    new ThreadSet(watchFailure).start("watch", faults::watch);
  }

  /** Returns once clients can use it. No secret of the user's is in what it says or throws. */
  public static HeldCluster start(
      UpRequest request,
      Map<String, String> environment,
      Progress.Listener progress,
      BooleanSupplier interrupted) {
    ResolvedScenario resolved = request.resolved();
    Secrets secrets = resolved.secrets();
    RunFolder folder = RunFolder.create(resolved.out(), resolved.scenario().name());
    Teardown teardown = new Teardown();
    teardown.add(() -> folder.scrubLogs(secrets));
    try {
      return Secrets.hiding(
          secrets::scrub,
          () -> new HeldCluster(request, folder, teardown, environment, progress, interrupted));
    } catch (RuntimeException e) {
      teardown.close();
      folder.discardIfUnused(resolved.out().isEmpty());
      throw e;
    }
  }

  public ClientAccess access() {
    return access;
  }

  public RunFolder folder() {
    return folder;
  }

  /** Returns when the condition holds, or sooner if it is no longer safe to go on. */
  public void holdUntil(BooleanSupplier done) {
    while (!clock.after(BETWEEN_CHECKS).await(done)) {
      problems.check(started);
      Optional<String> unsafe =
          disks
              .check(Map.of())
              .or(
                  () ->
                      watchFailure
                          .get()
                          .map(
                              e -> "it could no longer watch the nodes: " + Causes.rootMessage(e)));
      if (unsafe.isPresent()) {
        problems.add(
            "stopped-early", "cluster", "mqlab stopped the cluster, since " + unsafe.get() + ".");
        return;
      }
    }
  }

  /** Stops the cluster, and leaves its result in the folder. */
  public UpResult finish(OptionalInt commandExitCode) {
    problems.check(started);
    long heldMs = clock.millis();
    try {
      faults.end();
    } catch (RuntimeException e) {
      problems.add(
          "fault-broke-off", "cluster", "A fault broke off: " + Causes.rootMessage(e) + ".");
    }
    Map<String, String> facts = MachineFacts.describe(started.environment());
    teardown.close();
    teardown.leftBehind().forEach(what -> problems.add("left-behind", what, what));
    Scenario scenario = request.resolved().scenario();
    List<FileUse> files = scenario.settings().files();
    UpResult result =
        new UpResult(
            Result.FORMAT,
            UpResult.MODE,
            Verdict.UNKNOWN,
            reason(heldMs),
            scenario.name(),
            scenario.target().toString(),
            startedAt.toString(),
            heldMs,
            scenario.cluster().timeouts(),
            commandExitCode.isPresent() ? commandExitCode.getAsInt() : null,
            faults.records(),
            topics.nodes().timelines(),
            topics.roles(),
            problems.findings(),
            settings(),
            files.isEmpty() ? null : files,
            facts);
    folder.writeResult(result);
    return result;
  }

  @Override
  public void close() {
    teardown.close();
  }

  private void handle(FaultRequest faultRequest, Consumer<String> tell, BooleanSupplier gone) {
    Secrets.hiding(
        request.resolved().secrets()::scrub,
        () -> {
          faults.handle(faultRequest, tell, gone);
          return faultRequest;
        });
  }

  private static Lab lab(UpRequest request, Cache cache, Teardown teardown) {
    Scenario scenario = request.resolved().scenario();
    ScratchFolder scratch =
        ScratchFolder.createIn(
            Objects.requireNonNullElseGet(
                scenario.cluster().dataDir(), () -> cache.folder("data")));
    teardown.add(scratch::close);
    List<String> names = StartedCluster.hostNames(request.resolved());
    LocalLab lab =
        request.relayObstacle().isEmpty()
            ? LocalLab.behindRelay(scenario, names, scratch.path())
            : LocalLab.onLoopback(names, scratch.path());
    teardown.add(lab::close);
    OutsideClients clients = request.clients();
    try {
      request.port().ifPresent(port -> lab.fixPort(clients.firstHost(), clients.usualPort(), port));
    } catch (CannotRunException e) {
      throw new CannotRunException(
          "--port: " + e.getMessage() + " Choose another, or leave it out.", e);
    }
    return lab;
  }

  private String reason(long heldMs) {
    List<FaultRecord> records = faults.records();
    long doubted = records.stream().filter(it -> it.doubt() != null).count();
    String held =
        "mqlab checked no messages. It held %s for %s, with %s%s."
            .formatted(
                request.resolved().broker().name(),
                Words.seconds(heldMs),
                records.isEmpty() ? "no fault" : Words.count(records.size(), "fault"),
                doubted == 0 ? "" : " (" + doubted + " in doubt)");
    return Stream.concat(Stream.of(held), problems.findings().stream().map(Finding::evidence))
        .collect(Collectors.joining(" "));
  }

  /** The scenario is one of verify, whose load and faults are no part of this. */
  private Map<String, String> settings() {
    Map<String, String> given = new TreeMap<>();
    request.resolved().scenario().settings().all().forEach(it -> given.put(it.name(), it.value()));
    Map<String, String> shown = request.resolved().describe(given);
    Stream.of(Option.values())
        .filter(it -> !UpRequest.OPTIONS.contains(it))
        .forEach(it -> shown.remove("run." + it.key()));
    request.faultOptions().forEach((key, value) -> shown.put("run." + key, value));
    if (!request.topics().isEmpty()) {
      shown.put("run.topic", String.join(",", request.topics()));
    }
    return shown;
  }
}
