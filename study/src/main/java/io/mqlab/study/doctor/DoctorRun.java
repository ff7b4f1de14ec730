package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.Doctor;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.BadInputException;
import io.mqlab.api.Clock;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Broker;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Scenario;
import io.mqlab.api.scenario.Target;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SampleWriter;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.Secrets;
import io.mqlab.store.settings.BrokerFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;

/**
 * One use of the doctor: a cluster and client files go in, and a folder with a result comes out.
 */
public final class DoctorRun {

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
  private final Diagnosis ofFiles;
  private final Optional<String> doubtAboutFiles;
  private final List<Secrets> secrets = new ArrayList<>();

  public DoctorRun(Request request, Clock clock, BooleanSupplier interrupted) {
    this.request = request;
    this.clock = clock;
    this.interrupted = interrupted;
    request.cluster().ifPresent(cluster -> secrets.add(cluster.secrets()));
    request.clients().forEach(file -> secrets.add(Secrets.in(file.settings().all())));
    Diagnosis clients =
        Secrets.hiding(
            this::scrub,
            () ->
                request.clients().stream()
                    .map(ClientFileCheck::diagnosis)
                    .reduce(Diagnosis.EMPTY, Diagnosis::and));
    Optional<BrokerFileCheck> brokers = request.brokerFiles().map(BrokerFileCheck::new);
    ofFiles = brokers.map(BrokerFileCheck::diagnosis).orElse(Diagnosis.EMPTY).and(clients);
    doubtAboutFiles =
        (request.clients().isEmpty() ? Optional.<String>empty() : DoctorVerdict.doubtAbout(clients))
            .or(() -> brokers.flatMap(BrokerFileCheck::doubt));
  }

  /** No secret is in what it throws or leaves in the folder. */
  public RunFolder perform() {
    return inFolder(
        folder -> {
          Visit visit =
              request.cluster().isPresent()
                  ? visit(gauges -> {})
                  : Visit.none().with(ofFiles).doubted(doubtAboutFiles);
          save(folder, visit);
        });
  }

  /** Makes the folder, and removes it again if nothing came of the work. */
  RunFolder inFolder(Consumer<RunFolder> work) {
    return Secrets.hiding(
        this::scrub,
        () -> {
          request.cluster().ifPresent(it -> it.broker().validate(it.scenario()));
          String subject =
              request
                  .cluster()
                  .map(it -> it.broker().name())
                  .orElse(request.brokerFiles().isEmpty() ? "client" : "files");
          RunFolder folder = RunFolder.create(request.out(), "doctor-" + subject);
          try {
            work.accept(folder);
            return folder;
          } catch (MqlabException e) {
            folder.discardIfUnused(request.out().isEmpty());
            throw e;
          }
        });
  }

  Visit visit(Consumer<Map<String, Double>> onPoll) {
    Scenario scenario = request.cluster().orElseThrow().scenario();
    Broker broker = request.cluster().orElseThrow().broker();
    Doctor doctor =
        broker
            .ability(Doctor.class)
            .orElseThrow(
                () -> new BadInputException("there is no doctor for " + broker.name() + "."));
    Doctor.Request asked =
        new Doctor.Request(
            scenario, (Target.Running) scenario.target(), request.duration(), request.showKeys());
    UnaryOperator<Map<String, Double>> scrubbed =
        poll -> {
          Map<String, Double> gauges = new TreeMap<>();
          poll.forEach((name, value) -> gauges.put(scrub(name), value));
          onPoll.accept(gauges);
          return gauges;
        };
    return Visit.to(doctor, asked, clock, interrupted, scrubbed).with(ofFiles);
  }

  /** It replaces what an earlier visit saved there. */
  DoctorResult save(RunFolder folder, Visit visit) {
    if (folder.holds(DoctorResult.class)) {
      folder
          .read(DoctorResult.class)
          .files()
          .forEach(name -> FileUtils.deleteQuietly(folder.path().resolve(name).toFile()));
    }
    if (!visit.samples().isEmpty()) {
      try (SampleWriter series = folder.writeSamples()) {
        visit.samples().forEach(series::append);
      }
    }
    Diagnosis found = visit.found();
    found.files().forEach((name, text) -> folder.write(folder.path().resolve(name), text));
    DoctorVerdict verdict =
        DoctorVerdict.of(found, request.failOn(), visit.doubt().map(this::scrub));
    Map<String, String> facts = new LinkedHashMap<>();
    found.facts().forEach((name, value) -> facts.put(name, scrub(value)));
    DoctorResult result =
        new DoctorResult(
            DoctorResult.FORMAT,
            DoctorResult.MODE,
            verdict.verdict(),
            verdict.reason(),
            target(),
            visit.start().truncatedTo(ChronoUnit.MILLIS).toString(),
            visit.watchedMs(),
            request.failOn().orElse(null),
            found.findings().stream().map(this::scrub).toList(),
            found.checked(),
            found.notChecked().stream()
                .map(it -> new NotChecked(it.rule(), scrub(it.reason())))
                .toList(),
            facts,
            List.copyOf(found.files().keySet()),
            found.heatMaps(),
            settingsFiles().isEmpty() ? null : settingsFiles());
    folder.writeResult(result);
    return result;
  }

  private String target() {
    List<String> names = new ArrayList<>();
    request.brokerFiles().ifPresent(it -> names.addAll(it.formats().keySet()));
    request.clients().stream().map(ClientFileCheck::name).distinct().forEach(names::add);
    return request.cluster().map(it -> it.scenario().target().toString()).orElse(Words.list(names));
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
        it.command(),
        it.cause());
  }

  String scrub(String text) {
    for (Secrets known : secrets) {
      text = known.scrub(text);
    }
    return text;
  }
}
