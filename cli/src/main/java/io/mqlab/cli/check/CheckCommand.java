package io.mqlab.cli.check;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Checkers;
import io.mqlab.check.Guarantee;
import io.mqlab.check.History;
import io.mqlab.check.MalformedHistoryException;
import io.mqlab.check.Verdict;
import io.mqlab.check.WrongCheckerException;
import io.mqlab.check.format.Values;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.ProgressPrinter;
import io.mqlab.cli.output.Terminal;
import io.mqlab.engine.judge.CheckOptions;
import io.mqlab.engine.judge.Judge;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.report.history.CheckedFile;
import io.mqlab.report.history.HistoryPage;
import io.mqlab.result.run.RunResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.OptionValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Judge a run's folder again, or check histories, Jepsen's included.",
      "With --json, each file's result is one line."
    },
    footer = {
      "%nExamples:",
      "  mqlab check mqlab-runs/20270105-093000-bench-kafka",
      "  mqlab check history.edn --checker total-queue",
      "  mqlab check *.edn --checker linearizable --model cas-register --json"
    })
public final class CheckCommand extends ResultCommand {
  private static final String MORE_HEAP = "Give Java more with MQLAB_JAVA_OPTS=-Xmx8g.";

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "A run's folder; or history.edn, history.txt, JSON, JSON Lines, or a folder that has"
              + " one.")
  private List<Path> files;

  @Mixin private CheckerChoice choice;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "For each checker on each file, after which it says unknown. Default: 10m.")
  private String timeLimit = "10m";

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description =
          "Draw every file's timeline in this new or empty folder. By default only failures and"
              + " perf are drawn, under mqlab-runs.")
  private @Nullable String out;

  @Option(names = "--no-report", description = "Draw nothing.")
  private boolean noReport;

  private @Nullable RunFolder pages;

  @Override
  public Integer call() {
    choice.validate();
    Duration limit = Flags.duration("--time-limit", timeLimit);
    require(!limit.isZero(), "--time-limit: the limit must be more than 0.");
    require(out == null || !noReport, "--out and --no-report contradict each other.");
    pages = out == null ? null : RunFolder.createAt(Flags.path(new OptionValue(out, "--out")));
    Verdict verdict = Verdict.PASS;
    boolean badInput = false;
    for (Path file : files) {
      try {
        verdict = verdict.and(check(file, limit));
      } catch (BadInputException e) {
        badInput = true;
        complain(file, String.valueOf(e.getMessage()));
      } catch (OutOfMemoryError e) {
        verdict = verdict.and(Verdict.UNKNOWN);
        String cause = "The history does not fit in the heap. " + MORE_HEAP;
        print(new CheckedFile(file.toString(), Map.of(), List.of(cause)), null);
      }
    }
    return badInput ? ExitCode.BAD_INPUT : ExitCode.of(verdict);
  }

  private Verdict check(Path file, Duration limit) {
    try (ProgressPrinter progress = ProgressPrinter.start(err())) {
      progress.phase("Checking " + file.getFileName());
      RunFolder folder = new RunFolder(file);
      Optional<RunResult> stored =
          Files.exists(folder.result()) ? Optional.of(folder.readResult()) : Optional.empty();
      Map<String, CheckResult> checks = new LinkedHashMap<>();
      History history = null;
      if (choice.isUsual() && RecordReader.holdsRecord(folder)) {
        RecordedRun run = RecordReader.read(folder);
        CheckOptions options =
            new CheckOptions(choice.checkersFor(run), rule -> Optional.empty(), limit, () -> false);
        checks.putAll(Judge.checks(run, options));
        history = run.history();
      } else {
        // Without a record, only the stored verdict knows what the history does not show.
        Optional<RunResult> own = stored.filter(any -> choice.isUsual());
        if (own.isEmpty() || Files.exists(folder.history())) {
          history = History.read(file);
          Guarantee ofRun = stored.flatMap(RunResult::guarantee).orElse(null);
          checks.putAll(Checkers.checkAll(choice.checkersFor(history, ofRun), history, limit));
        }
        own.ifPresent(
            it -> checks.put("as stored", new CheckResult(it.verdict(), it.reason(), Map.of())));
      }
      List<String> notes = new ArrayList<>(history == null ? List.of() : history.notes());
      stored
          .filter(result -> result.verdict() != Checkers.verdictOf(checks))
          .ifPresent(
              r -> notes.add("The run's own verdict was " + r.verdict() + ": " + r.reason()));
      CheckedFile checked = new CheckedFile(file.toString(), checks, notes);
      progress.close();
      boolean wanted = out != null || checked.verdict() == Verdict.FAIL || choice.plots();
      print(checked, wanted && !noReport && history != null ? draw(file, checked, history) : null);
      return checked.verdict();
    } catch (MalformedHistoryException e) {
      throw new BadInputException(e.getMessage() + ".", e);
    } catch (WrongCheckerException e) {
      throw new BadInputException(file + ": " + e.getMessage() + ".", e);
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": there is no such file.", e);
    } catch (IOException e) {
      throw RunFolder.unreadable(file, e);
    }
  }

  /** A page that cannot be drawn must not cost the user the verdict. */
  private @Nullable Path draw(Path file, CheckedFile checked, History history) {
    try {
      if (pages == null) {
        pages = RunFolder.createIn(Path.of("mqlab-runs"), Instant.now(), "check");
      }
      Path page = files.size() == 1 ? pages.report() : freeName(pages.path(), file);
      pages.write(page, HistoryPage.render(checked, history));
      return page;
    } catch (BadInputException | CannotRunException e) {
      warn("no timeline for " + file + ": " + e.getMessage());
    } catch (OutOfMemoryError e) {
      warn("no timeline for " + file + ": it does not fit in the heap. " + MORE_HEAP);
    }
    return null;
  }

  private static Path freeName(Path folder, Path file) {
    String stem =
        Objects.toString(file.getFileName(), "history").replaceFirst("(?<=.)\\.\\w+$", "");
    Path page = folder.resolve(stem + ".html");
    for (int number = 2; Files.exists(page); number++) {
      page = folder.resolve(stem + "-" + number + ".html");
    }
    return page;
  }

  private void complain(Path file, String message) {
    warn(message);
    if (json) {
      print(new CheckedFile(file.toString(), Map.of(), List.of(message)), null);
    }
  }

  private void warn(String message) {
    err().println("mqlab: " + Values.printable(message));
  }

  private void print(CheckedFile checked, @Nullable Path page) {
    String text = json ? checked.toJson(page) : checked.toText(page, Terminal.showsColour());
    out().println(text);
  }
}
