package io.mqlab.study.doctor;

import io.mqlab.ability.doctor.Diagnosis;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.ability.doctor.ShellWords;
import io.mqlab.ability.settings.ClusterFiles.Risk;
import io.mqlab.ability.settings.ClusterFiles.Subject;
import io.mqlab.ability.settings.ClusterReading;
import io.mqlab.api.Words;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.store.settings.BrokerFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The diagnosis of a broker's files, with the lines to mend and the runs that show each risk. */
record BrokerFileCheck(BrokerFiles files) {
  private static final ClusterReading.Given AS_WRITTEN =
      new ClusterReading.Given(Map.of(), true, Timeouts.STOCK);

  Diagnosis diagnosis() {
    Diagnosis found = files.cluster().diagnosis();
    Stream<NotChecked> unread = refusals().stream().map(it -> new NotChecked("broker-config", it));
    return new Diagnosis(
        found.findings().stream().map(this::inFiles).toList(),
        found.checked(),
        Stream.concat(unread, found.notChecked().stream()).toList(),
        found.files(),
        found.facts(),
        found.heatMaps());
  }

  /** Files cannot answer most rules, so only what they leave unsaid casts doubt. */
  Optional<String> doubt() {
    return refusals().isEmpty()
        ? Optional.empty()
        : Optional.of("A key that bears on delivery could not be followed.");
  }

  /** What a run would make of the files, and what it would assume. */
  List<FileUse> uses() {
    return uses(files.leastSafe());
  }

  private List<FileUse> uses(Subject subject) {
    return files.settings(files.reading(subject, AS_WRITTEN)).files();
  }

  private List<String> refusals() {
    return files.settings(files.reading(files.leastSafe(), AS_WRITTEN)).refused().stream()
        .map(key -> key.place() + ": " + key.key() + " cannot be honoured: " + key.why())
        .toList();
  }

  /** A live cluster's command would change nothing in the files, so a run takes its place. */
  private Finding inFiles(Finding finding) {
    // What is at fault may be no subject, as with a broker's own topics.
    Optional<Subject> shown =
        files.cluster().subjects().stream().filter(it -> it.has(finding.rule())).findFirst();
    Subject subject = shown.orElse(files.leastSafe());
    Optional<Risk> risk =
        subject.risks().stream().filter(it -> it.rule().equals(finding.rule())).findFirst();
    String lines = risk.map(it -> lines(subject, it)).orElse("");
    String remedy = finding.remedy() == null ? null : finding.remedy() + lines;
    String command = shown.flatMap(unused -> risk).map(it -> command(subject, it)).orElse(null);
    return new Finding(
        finding.rule(),
        finding.severity(),
        finding.subject(),
        finding.evidence(),
        remedy,
        finding.why(),
        command,
        finding.cause());
  }

  private String lines(Subject subject, Risk risk) {
    List<String> lines =
        uses(subject).stream()
            .flatMap(file -> file.keys().stream())
            .filter(use -> use.name() != null && use.outcome().inForce())
            .flatMap(
                use ->
                    Stream.ofNullable(risk.safeValues().get(use.name()))
                        .filter(safe -> !safe.equals(use.value()))
                        .map(use::spell))
            .distinct()
            .toList();
    return lines.isEmpty()
        ? ""
        : " In the files%s: %s."
            .formatted(
                files.cluster().subjects().size() > 1 ? ", for " + subject.name() : "",
                Words.list(lines));
  }

  private @Nullable String command(Subject subject, Risk risk) {
    if (risk.flags().isEmpty()) {
      return null;
    }
    List<String> words = new ArrayList<>(List.of("mqlab", "verify", files.broker().name()));
    // A path must not pass for a flag, or for a file of further arguments.
    files
        .formats()
        .keySet()
        .forEach(
            file -> words.addAll(List.of("--broker-config", file.replaceFirst("^(?=[-@])", "./"))));
    if (files.cluster().subjects().size() > 1) {
      words.add("--like=" + subject.name());
    }
    words.addAll(risk.flags());
    return ShellWords.command(words);
  }
}
