package io.mqlab.report.hunt;

import io.mqlab.api.Words;
import io.mqlab.check.Verdict;
import io.mqlab.report.ResultView;
import io.mqlab.report.Summary;
import io.mqlab.report.page.Heading;
import io.mqlab.report.page.Page;
import io.mqlab.report.page.Tone;
import io.mqlab.result.study.HuntResult;
import io.mqlab.store.run.RunFolder;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A hunt's violations, and then its runs. */
public record HuntView(HuntResult result, RunFolder folder) implements ResultView {
  @Override
  public void summarize(Summary out) {
    out.verdict(result);
    for (Found found : violations()) {
      out.row("Violation", found.violation().reason());
      out.row("Faults", found.faults());
      out.row("How often", found.howOften());
      out.rows("Like", found.violation().known());
      out.path("Folder", folder.path().resolve(found.violation().folder()));
    }
    out.rows(
        "Unknown",
        result.runs().stream()
            .filter(it -> it.verdict() == Verdict.UNKNOWN)
            .map(it -> "Run " + it.number() + ": " + it.reason())
            .toList());
    out.row("Seed", String.valueOf(result.seed()));
    out.path("Report", folder.report());
  }

  @Override
  public Optional<String> page() {
    return Optional.of(
        Page.render(
            Heading.of(result.verdict()), "hunt", "hunt.mustache", this, Map.of(), List.of()));
  }

  List<Found> violations() {
    return result.violations().stream().map(Found::new).toList();
  }

  List<Run> runs() {
    return result.runs().stream().map(Run::new).toList();
  }

  record Found(HuntResult.Violation violation) {
    String title() {
      return String.join(", ", violation.failure());
    }

    String versions() {
      return String.join(", ", violation.versions());
    }

    String faults() {
      return violation.faults().isEmpty() ? "none" : String.join(", ", violation.faults());
    }

    String howOften() {
      return "In %s of the search%s"
          .formatted(
              Words.count(violation.runs().size(), "run"),
              violation.repeats() == 0
                  ? ". It was not repeated."
                  : ", and in %s of %s."
                      .formatted(violation.failed(), Words.count(violation.repeats(), "repeat")));
    }
  }

  record Run(HuntResult.Trial trial) {
    Tone tone() {
      return Tone.of(trial.verdict());
    }

    String faults() {
      return trial.drawn().getOrDefault("fault", "the timeline").replace(",", ", ");
    }

    String drawn() {
      return HuntResult.Trial.inWords(trial.drawn());
    }
  }
}
