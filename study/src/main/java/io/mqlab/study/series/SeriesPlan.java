package io.mqlab.study.series;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.engine.run.Runner;
import io.mqlab.result.compare.Series;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.store.scenario.Variation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Every variant of every scenario, each validated before any runs.
 *
 * @param scenarios for each scenario, those of its variants that can run
 * @param refusals why each of the others cannot
 */
public record SeriesPlan(
    Optional<String> varied, List<List<Cell>> scenarios, List<String> refusals) {
  private static final int MOST_RUNS = 10_000;
  private static final int LONGEST_FOLDER_PART = 40;

  /**
   * Where a scenario comes from.
   *
   * @param name empty for a lone scenario, which goes by its own name
   * @param under gives the scenario under some flags
   */
  public record Source(String name, UnaryOperator<ScenarioDraft> under) {}

  /**
   * One variant of one scenario.
   *
   * @param draft still without a seed, unless the user gave one, so that each repeat draws its own
   */
  public record Cell(
      String scenario, String variant, ScenarioDraft draft, ResolvedScenario resolved) {}

  /** One repeat of a cell. */
  record PlannedRun(Cell cell, Series.Entry entry) {}

  public static SeriesPlan of(
      List<Source> sources, ScenarioDraft flags, Optional<Variation> variation, Runner runner) {
    List<Variation.Variant> variants =
        variation.map(Variation::variants).orElse(List.of(new Variation.Variant("", flags)));
    List<List<Cell>> scenarios = new ArrayList<>();
    Set<String> refusals = new LinkedHashSet<>();
    for (Source source : sources) {
      List<Cell> cells = new ArrayList<>();
      for (Variation.Variant variant : variants) {
        try {
          ScenarioDraft draft = source.under().apply(variant.flags());
          ResolvedScenario resolved = runner.resolve(draft);
          runner.validate(resolved);
          String name =
              !source.name().isEmpty()
                  ? source.name()
                  : cells.isEmpty() ? resolved.scenario().name() : cells.get(0).scenario();
          cells.add(new Cell(name, variant.label(), draft, resolved));
        } catch (BadInputException e) {
          refusals.add(String.valueOf(e.getMessage()));
        }
      }
      scenarios.add(cells);
    }
    return new SeriesPlan(variation.map(Variation::key), scenarios, List.copyOf(refusals));
  }

  public List<Cell> cells() {
    return scenarios.stream().flatMap(List::stream).toList();
  }

  public String title(Cell cell) {
    return cell.scenario() + varied.map(key -> ", " + key + "=" + cell.variant()).orElse("");
  }

  /**
   * Each round runs everything once, so that a slow spell of the machine shows as spread and not as
   * a difference. Every other round takes the variants backwards, so that none always goes first.
   */
  List<PlannedRun> runs(int repeats) {
    if ((long) repeats * cells().size() > MOST_RUNS) {
      throw new BadInputException("a series has at most " + Words.count(MOST_RUNS, "run") + ".");
    }
    List<PlannedRun> runs = new ArrayList<>();
    for (int repeat = 1; repeat <= repeats; repeat++) {
      for (List<Cell> variants : scenarios) {
        List<Cell> order = new ArrayList<>(variants);
        if (repeat % 2 == 0) {
          Collections.reverse(order);
        }
        for (Cell cell : order) {
          String folder =
              String.format(Locale.ROOT, "%03d", runs.size() + 1)
                  + part(cell.scenario())
                  + part(cell.variant());
          Series.Entry entry =
              new Series.Entry(
                  cell.scenario(), cell.variant(), repeat, folder, Series.State.PLANNED, null);
          runs.add(new PlannedRun(cell, entry));
        }
      }
    }
    return runs;
  }

  /** The end of the text is kept: that is where paths and addresses differ. */
  private static String part(String text) {
    String word =
        text.substring(Math.max(0, text.length() - LONGEST_FOLDER_PART))
            .replaceAll("[^\\w.]+", "-")
            .replaceAll("^[.-]+|[.-]+$", "");
    return word.isEmpty() ? "" : "-" + word;
  }
}
