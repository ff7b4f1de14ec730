package io.mqlab.cli.run;

import io.mqlab.api.BadInputException;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.engine.run.Merge;
import io.mqlab.report.PlainText;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.Resolver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "merge",
    description = "Add up the shards of one run, and judge it. Exits with the verdict.",
    footer = {"%nExamples:", "  mqlab merge shard-0 shard-1 shard-2 --out merged"})
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class MergeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "RUN",
      arity = "1..*",
      description = "The run folders that 'mqlab bench --shard' made, in any order.")
  private List<Path> folders;

  @CommandLine.Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The merged run folder, new or empty. Default: mqlab-runs/<time>-<name>.")
  private @Nullable String out;

  @CommandLine.Option(
      names = "--json",
      description = "Print result.json, and nothing else, on standard output.")
  private boolean json;

  @Override
  public Integer call() {
    List<RunFolder> shards = new ArrayList<>();
    for (Path path : folders) {
      RunFolder folder = new RunFolder(path);
      if (Files.exists(folder.scenario()) && !Files.exists(folder.result())) {
        spec.commandLine()
            .getErr()
            .println(
                "Note: "
                    + PlainText.line(path.toString())
                    + " is left out, as its run did not finish.");
      } else {
        shards.add(folder);
      }
    }
    if (shards.isEmpty()) {
      throw new BadInputException("none of these runs finished.");
    }
    Merge merge = new Merge(shards);
    RunFolder merged =
        RunFolder.create(
            Optional.ofNullable(out)
                .map(it -> Resolver.path(new OptionValue(it, "--out"), System.getenv())),
            merge.name());
    try {
      merged.write(merged.scenario(), merge.scenarioFile());
      merge.writeTo(merged, Map.of());
    } catch (BadInputException e) {
      // The folder was empty, and the same --out may be given again.
      FileUtils.listFiles(merged.path().toFile(), null, false).forEach(FileUtils::deleteQuietly);
      FileUtils.deleteQuietly(merged.path().resolve("shards").toFile());
      merged.discardIfUnused(out == null);
      throw e;
    }
    return ExitCode.of(Views.publish(merged, json, spec.commandLine()).verdict());
  }
}
