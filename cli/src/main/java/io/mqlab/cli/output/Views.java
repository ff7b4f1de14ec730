package io.mqlab.cli.output;

import io.mqlab.report.PlainText;
import io.mqlab.report.catalog.CatalogViews;
import io.mqlab.report.compare.ComparisonPage;
import io.mqlab.report.compare.ComparisonSummary;
import io.mqlab.report.doctor.DoctorPage;
import io.mqlab.report.doctor.DoctorSummary;
import io.mqlab.report.model.ModelPage;
import io.mqlab.report.model.ModelSummary;
import io.mqlab.report.run.JUnitReport;
import io.mqlab.report.run.RunPage;
import io.mqlab.report.run.RunSummary;
import io.mqlab.report.tune.TuneViews;
import io.mqlab.result.compare.Comparison;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.result.study.DoctorResult;
import io.mqlab.result.study.ModelResult;
import io.mqlab.result.study.ShrinkResult;
import io.mqlab.result.study.TuneResult;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import io.mqlab.study.compare.Comparer;
import io.mqlab.study.compare.Criteria;
import io.mqlab.study.compare.RunSet;
import io.mqlab.study.shrink.Shrinker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** Draws a folder's views, and prints one. */
public final class Views {
  private Views() {}

  public static RunResult draw(RunFolder folder) {
    RunResult result = folder.readResult();
    folder.write(folder.report(), RunPage.render(folder));
    folder.write(folder.junit(), JUnitReport.render(result));
    return result;
  }

  public static RunResult publish(RunFolder folder, boolean json, CommandLine command) {
    RunResult result = draw(folder);
    print(result, RunSummary.render(result, folder.report(), coloured(json)), json, command);
    return result;
  }

  public static DoctorResult publishDiagnosis(RunFolder folder, boolean json, CommandLine command) {
    DoctorResult result = folder.read(DoctorResult.class);
    folder.write(folder.report(), DoctorPage.render(folder, result));
    folder.write(folder.junit(), JUnitReport.render(result));
    print(result, DoctorSummary.render(result, folder, coloured(json)), json, command);
    return result;
  }

  public static ModelResult publishModelCheck(RunFolder folder, boolean json, CommandLine command) {
    ModelResult result = folder.read(ModelResult.class);
    folder.write(folder.report(), new ModelPage(result).render());
    folder.write(folder.junit(), JUnitReport.render(result));
    print(result, ModelSummary.render(result, folder, coloured(json)), json, command);
    return result;
  }

  /** Sums up a series from its runs. */
  public static Comparison publish(SeriesFolder folder, boolean json, CommandLine command) {
    Comparer runs = Comparer.within(RunSet.read(folder.path()), Comparison.Kind.SERIES);
    return publish(runs.judge(Criteria.USUAL, folder.path()), folder, json, command);
  }

  public static Comparison publish(
      Comparison result, SeriesFolder folder, boolean json, CommandLine command) {
    String page = ComparisonPage.render(result, folder.path());
    folder.files().writeResult(result);
    folder.files().write(folder.files().report(), page);
    print(
        result,
        ComparisonSummary.render(result, folder.files().report(), coloured(json)),
        json,
        command);
    return result;
  }

  private static boolean coloured(boolean json) {
    return !json && Terminal.showsColour();
  }

  static void print(Object result, String summary, boolean json, CommandLine command) {
    if (json) {
      command.getOut().println(Json.indented(result));
    }
    (json ? command.getErr() : command.getOut()).println(summary.stripTrailing());
  }

  public static TuneResult publish(
      TuneResult result, RunFolder folder, boolean json, CommandLine command) {
    TuneViews views = new TuneViews(result);
    folder.write(folder.report(), views.page());
    print(result, views.text(folder.path(), coloured(json)), json, command);
    return result;
  }

  public static CatalogResult publish(
      CatalogResult result, RunFolder folder, boolean json, CommandLine command) {
    CatalogViews views = new CatalogViews(result);
    folder.write(folder.report(), views.page());
    print(result, views.text(folder.report(), coloured(json)), json, command);
    return result;
  }

  public static ShrinkResult publish(
      ShrinkResult result, RunFolder folder, boolean json, CommandLine command) {
    List<String> lines = new ArrayList<>(List.of(result.reason()));
    result.timeline().forEach(step -> lines.add("  " + step));
    lines.add("Run it with: mqlab run " + folder.path().resolve(Shrinker.SCENARIO_FILE));
    print(
        result,
        lines.stream().map(PlainText::line).collect(Collectors.joining("\n")),
        json,
        command);
    return result;
  }
}
