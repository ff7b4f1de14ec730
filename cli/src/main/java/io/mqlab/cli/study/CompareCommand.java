package io.mqlab.cli.study;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.result.compare.Comparison;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import io.mqlab.study.compare.Comparer;
import io.mqlab.study.compare.Criteria;
import io.mqlab.study.compare.RunSet;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = {
      "Tell whether the difference between two sets of runs is real.",
      "Exits with 1 on a regression beyond --threshold, with 0 when one is ruled out, and with 3"
          + " when the runs cannot tell."
    },
    footer = {
      "%nExamples:",
      "  mqlab bench kafka --rate max --repeat 5 --out before",
      "  mqlab bench kafka --rate max --repeat 5 --out after --broker-home ~/kafka",
      "  mqlab compare before after"
    })
public final class CompareCommand extends ResultCommand {

  @Parameters(
      index = "0",
      paramLabel = "BASE",
      description = "A series made with --repeat, a run folder, or a folder of run folders.")
  private Path base;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "NEW",
      description = "The same. Without it, a series made with --vary is held to its first value.")
  private @Nullable Path other;

  @CommandLine.Mixin private CriteriaOptions options;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.of(Option.OUT);
  }

  @Override
  public Integer call() {
    Criteria criteria = options.criteria();
    Comparer comparer = comparer();
    RunFolder folder = RunFolder.create(outFolder(), "compare");
    return publish(comparer.judge(criteria, folder.path()), folder);
  }

  private Comparer comparer() {
    RunSet first = RunSet.read(base);
    if (other != null) {
      return Comparer.between(first, RunSet.read(other));
    }
    require(
        first.varied().isPresent(),
        base + " was not made with --vary, so name the runs to compare it with.");
    return Comparer.within(first, Comparison.Kind.COMPARISON);
  }
}
