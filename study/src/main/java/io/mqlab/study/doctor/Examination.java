package io.mqlab.study.doctor;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.doctor.Diagnosis;
import io.mqlab.api.doctor.Doctor;
import io.mqlab.api.doctor.DoctorResult;
import io.mqlab.api.doctor.Inspection;
import io.mqlab.api.doctor.NotChecked;
import io.mqlab.api.doctor.Readings;
import io.mqlab.api.doctor.ResourceRules;
import io.mqlab.api.result.Finding;
import io.mqlab.api.result.Latencies;
import io.mqlab.api.result.RunResult;
import io.mqlab.api.result.Sample;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.api.settings.FileUse;
import io.mqlab.engine.Brokers;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.BrokerFiles;
import io.mqlab.store.scenario.Resolved;
import io.mqlab.store.scenario.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
public final class Examination {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  /**
   * What to examine.
   *
   * @param cluster absent when there are only client files
   * @param failOn absent if no finding fails
   */
  public record Request(
      Optional<Resolved> cluster,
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

  public Examination(Request request, Clock clock, BooleanSupplier interrupted) {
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
      return visit(request.cluster().get().scenario(), files);
    }
    RunFolder folder =
        RunFolder.create(request.out(), brokers.isEmpty() ? "doctor-client" : "doctor-files");
    List<String> names = new ArrayList<>();
    request.brokerFiles().ifPresent(it -> names.addAll(it.formats().keySet()));
    request.clients().stream().map(ClientFileCheck::name).distinct().forEach(names::add);
    Optional<String> doubt =
        request.clients().isEmpty() ? Optional.empty() : Conclusion.doubtAbout(clients);
    save(
        folder,
        Words.list(names),
        0,
        files,
        doubt.or(() -> brokers.flatMap(BrokerFileCheck::doubt)));
    return folder;
  }

  private RunFolder visit(Scenario scenario, Diagnosis clients) {
    Broker broker = Brokers.serving(scenario.target());
    Doctor doctor =
        broker
            .doctor()
            .orElseThrow(
                () -> new BadInputException("there is no doctor for " + broker.name() + "."));
    broker.validate(scenario);
    Doctor.Visit visit =
        new Doctor.Visit(
            scenario, (Target.Running) scenario.target(), request.duration(), request.showKeys());
    RunFolder folder = RunFolder.create(request.out(), "doctor-" + broker.name());
    try (Inspection inspection = doctor.inspect(visit)) {
      Readings readings = new Readings(inspection::whyMissing);
      long watchedMs = watch(inspection, readings, folder);
      Diagnosis own = inspection.diagnose();
      save(
          folder,
          scenario.target().toString(),
          watchedMs,
          own.and(Diagnosis.of(readings, ResourceRules.ALL)).and(clients),
          watchedMs < request.duration().toMillis()
              ? Optional.of("The watch was interrupted after " + Words.seconds(watchedMs) + ".")
              : Conclusion.doubtAbout(own));
      return folder;
    } catch (MqlabException e) {
      folder.discardIfUnused(request.out().isEmpty());
      throw e;
    }
  }

  /** The time runs from the end of the first look, so that every rate spans the whole duration. */
  private long watch(Inspection inspection, Readings readings, RunFolder folder) {
    readings.add(inspection.look());
    long beganMs = clock.millis();
    Deadline end = clock.after(request.duration());
    Deadline next = end.atMost(BETWEEN_LOOKS);
    long atMs = 0;
    try (SampleWriter series = folder.writeSamples()) {
      for (boolean last = false; !last; ) {
        next.sleep();
        last = end.passed() || interrupted.getAsBoolean();
        next = end.atMost(BETWEEN_LOOKS);
        Map<String, Double> look = new TreeMap<>();
        inspection.look().forEach((name, value) -> look.put(scrub(name), value));
        readings.add(look);
        long fromMs = atMs;
        atMs = clock.millis() - beganMs;
        series.append(
            new Sample(fromMs, atMs, 0, 0, 0, 0, new Latencies(null, null), 0, look), Map.of());
      }
    }
    return atMs;
  }

  private void save(
      RunFolder folder, String target, long watchedMs, Diagnosis found, Optional<String> doubt) {
    found.files().forEach((name, text) -> folder.write(folder.path().resolve(name), text));
    Conclusion conclusion = Conclusion.of(found, request.failOn(), doubt);
    Map<String, String> facts = new LinkedHashMap<>();
    found.facts().forEach((name, value) -> facts.put(name, scrub(value)));
    folder.writeResult(
        new DoctorResult(
            RunResult.FORMAT,
            DoctorResult.MODE,
            conclusion.verdict(),
            conclusion.reason(),
            target,
            start.truncatedTo(java.time.temporal.ChronoUnit.MILLIS).toString(),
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
