package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.GaugeReadings;
import io.mqlab.ability.doctor.Inspection;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.ResourceRules;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.result.run.Latencies;
import io.mqlab.result.run.Sample;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.store.settings.BrokerFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;

/**
 * One use of the doctor: a cluster and client files go in, and a folder with a result comes out.
 */
public final class DoctorRun {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /**
   * What to examine.
   *
   * @param cluster absent when there are only client files
   * @param failOn absent if no finding fails
   */
  public record Request(
      Optional<ResolvedScenario> cluster,
      List<ClientFileCheck> clients,
      Optional<BrokerFiles> brokerFiles,
      Duration duration,
      boolean showKeys,
      Optional<Finding.Severity> failOn,
      Optional<Path> out) {}

  private final Request request;
  private final Clock clock;
  private final BooleanSupplier interrupted;
  private final Instant start = Instant.now();
  private final List<Secrets> secrets = new ArrayList<>();

  public DoctorRun(Request request, Clock clock, BooleanSupplier interrupted) {
    this.request = request;
    this.clock = clock;
    this.interrupted = interrupted;
    request.cluster().ifPresent(cluster -> secrets.add(cluster.secrets()));
    request.clients().forEach(file -> secrets.add(Secrets.in(file.settings().all())));
  }

  /** No secret is in what it throws or leaves in the folder. */
  public RunFolder perform() {
    return Secrets.hiding(this::scrub, this::examine);
  }

  private RunFolder examine() {
    Diagnosis clients =
        request.clients().stream()
            .map(ClientFileCheck::diagnosis)
            .reduce(Diagnosis.EMPTY, Diagnosis::and);
    Optional<BrokerFileCheck> brokers = request.brokerFiles().map(BrokerFileCheck::new);
    Diagnosis files = brokers.map(BrokerFileCheck::diagnosis).orElse(Diagnosis.EMPTY).and(clients);
    if (request.cluster().isPresent()) {
      return visit(request.cluster().get(), files);
    }
    RunFolder folder =
        RunFolder.create(request.out(), brokers.isEmpty() ? "doctor-client" : "doctor-files");
    List<String> names = new ArrayList<>();
    request.brokerFiles().ifPresent(it -> names.addAll(it.formats().keySet()));
    request.clients().stream().map(ClientFileCheck::name).distinct().forEach(names::add);
    Optional<String> doubt =
        request.clients().isEmpty() ? Optional.empty() : DoctorVerdict.doubtAbout(clients);
    save(
        folder,
        Words.list(names),
        0,
        files,
        doubt.or(() -> brokers.flatMap(BrokerFileCheck::doubt)));
    return folder;
  }

  private RunFolder visit(ResolvedScenario cluster, Diagnosis clients) {
    Scenario scenario = cluster.scenario();
    Broker broker = cluster.broker();
    Doctor doctor =
        broker
            .ability(Doctor.class)
            .orElseThrow(
                () -> new BadInputException("there is no doctor for " + broker.name() + "."));
    broker.validate(scenario);
    Doctor.Request visit =
        new Doctor.Request(
            scenario, (Target.Running) scenario.target(), request.duration(), request.showKeys());
    RunFolder folder = RunFolder.create(request.out(), "doctor-" + broker.name());
    try (Inspection inspection = doctor.inspect(visit)) {
      GaugeReadings readings = new GaugeReadings(inspection::whyMissing);
      long watchedMs = watch(inspection, readings, folder);
      Diagnosis own = inspection.diagnose();
      save(
          folder,
          scenario.target().toString(),
          watchedMs,
          own.and(Diagnosis.of(readings, ResourceRules.ALL)).and(clients),
          watchedMs < request.duration().toMillis()
              ? Optional.of("The watch was interrupted after " + Words.seconds(watchedMs) + ".")
              : DoctorVerdict.doubtAbout(own));
      return folder;
    } catch (MqlabException e) {
      folder.discardIfUnused(request.out().isEmpty());
      throw e;
    }
  }

  /**
   * The time runs from the end of the first reading, so that every rate spans the whole duration.
   */
  private long watch(Inspection inspection, GaugeReadings readings, RunFolder folder) {
    readings.add(inspection.poll());
    long beganMs = clock.millis();
    Deadline end = clock.after(request.duration());
    Deadline next = end.atMost(POLL_INTERVAL);
    long atMs = 0;
    try (SampleWriter series = folder.writeSamples()) {
      for (boolean last = false; !last; ) {
        next.sleep();
        last = end.passed() || interrupted.getAsBoolean();
        next = end.atMost(POLL_INTERVAL);
        Map<String, Double> gauges = new TreeMap<>();
        inspection.poll().forEach((name, value) -> gauges.put(scrub(name), value));
        readings.add(gauges);
        long fromMs = atMs;
        atMs = clock.millis() - beganMs;
        series.append(new Sample(fromMs, atMs, 0, 0, 0, 0, new Latencies(null, null), 0, gauges));
      }
    }
    return atMs;
  }

  private void save(
      RunFolder folder, String target, long watchedMs, Diagnosis found, Optional<String> doubt) {
    found.files().forEach((name, text) -> folder.write(folder.path().resolve(name), text));
    DoctorVerdict verdict = DoctorVerdict.of(found, request.failOn(), doubt);
    Map<String, String> facts = new LinkedHashMap<>();
    found.facts().forEach((name, value) -> facts.put(name, scrub(value)));
    folder.writeResult(
        new DoctorResult(
            DoctorResult.FORMAT,
            DoctorResult.MODE,
            verdict.verdict(),
            verdict.reason(),
            target,
            start.truncatedTo(ChronoUnit.MILLIS).toString(),
            watchedMs,
            request.failOn().orElse(null),
            found.findings().stream().map(this::scrub).toList(),
            found.checked(),
            found.notChecked().stream()
                .map(it -> new NotChecked(it.rule(), scrub(it.reason())))
                .toList(),
            facts,
            List.copyOf(found.files().keySet()),
            found.heatMaps(),
            settingsFiles().isEmpty() ? null : settingsFiles()));
  }

  private List<FileUse> settingsFiles() {
    List<FileUse> files = new ArrayList<>();
    request.cluster().ifPresent(cluster -> files.addAll(cluster.scenario().settings().files()));
    request.brokerFiles().ifPresent(it -> files.addAll(new BrokerFileCheck(it).uses()));
    request.clients().forEach(client -> files.addAll(client.settings().files()));
    return files;
  }

  /**
   * Advice is left whole: a gap in mqlab's own words would spell out a password such as "admin".
   */
  private Finding scrub(Finding it) {
    return new Finding(
        it.rule(),
        it.severity(),
        scrub(it.subject()),
        scrub(it.evidence()),
        it.remedy(),
        it.why(),
        it.command());
  }

  private String scrub(String text) {
    for (Secrets known : secrets) {
      text = known.scrub(text);
    }
    return text;
  }
}
