package io.mqlab.cli.command;

import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Terminal;
import io.mqlab.cli.output.Views;
import io.mqlab.report.ResultView;
import io.mqlab.report.TerminalText;
import io.mqlab.report.compare.ComparisonView;
import io.mqlab.result.compare.Comparison;
import io.mqlab.store.run.Json;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.run.SeriesFolder;
import io.mqlab.study.compare.Comparer;
import io.mqlab.study.compare.Criteria;
import io.mqlab.study.compare.RunSet;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/**
 * A command that ends in a result. This is the one path from it to the terminal, JSON, the page,
 * JUnit and the exit code.
 */
public abstract class ResultCommand extends BaseCommand implements Callable<Integer> {
  @CommandLine.Option(
      names = "--json",
      description = "Print JSON, and nothing else, on standard output.")
  protected boolean json;

  /** Shows the result in a folder, whatever its kind, and returns the exit code. */
  protected final int publish(RunFolder folder) {
    if (new SeriesFolder(folder.path()).holdsSeries()) {
      return publish(judgeSeries(folder), folder);
    }
    return print(Views.draw(folder));
  }

  protected static Comparison judgeSeries(RunFolder folder) {
    return Comparer.within(RunSet.read(folder.path()), Comparison.Kind.SERIES)
        .judge(Criteria.USUAL, folder.path());
  }

  /** A comparison is saved only once it is drawn, since that may find one of its runs damaged. */
  protected final int publish(Comparison comparison, RunFolder folder) {
    ResultView view = Views.draw(new ComparisonView(comparison, folder), folder);
    folder.writeResult(comparison);
    return print(view);
  }

  /** For a command whose standard output has another use: the summary goes to standard error. */
  protected final void publishAside(RunFolder folder) {
    err().println(Views.draw(folder).summary(TerminalText.PLAIN).stripTrailing());
  }

  private int print(ResultView view) {
    if (json) {
      out().println(Json.indented(view.result()));
    }
    (json ? err() : out())
        .println(view.summary(json ? TerminalText.PLAIN : Terminal.text()).stripTrailing());
    return ExitCode.of(view.result());
  }
}
