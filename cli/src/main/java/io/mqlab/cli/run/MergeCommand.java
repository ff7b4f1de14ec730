package io.mqlab.cli.run;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.engine.run.Merge;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.Option;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "merge",
    description = "Add up the shards of one run, and judge it. Exits with the verdict.",
    footer = {"%nExamples:", "  mqlab merge shard-0 shard-1 shard-2 --out merged"})
public final class MergeCommand extends ResultCommand {

  @Parameters(
      paramLabel = "RUN",
      arity = "1..*",
      description = "The run folders that 'mqlab bench --shard' made, in any order.")
  private List<Path> folders;

  @Override
  protected ScenarioOptions options() {
    return ScenarioOptions.of(Option.OUT);
  }

  @Override
  public Integer call() {
    List<RunFolder> shards = new ArrayList<>();
    for (Path path : folders) {
      RunFolder folder = new RunFolder(path);
      if (Files.exists(folder.scenario()) && !Files.exists(folder.result())) {
        note(path + " is left out, as its run did not finish.");
      } else {
        shards.add(folder);
      }
    }
    require(!shards.isEmpty(), "none of these runs finished.");
    Merge merge = new Merge(shards);
    RunFolder merged = RunFolder.create(outFolder(), merge.name());
    try {
      merged.write(merged.scenario(), merge.scenarioFile());
      merge.writeTo(merged, Map.of());
    } catch (BadInputException e) {
      // The folder was empty, and the same --out may be given again.
      FileUtils.listFiles(merged.path().toFile(), null, false).forEach(FileUtils::deleteQuietly);
      FileUtils.deleteQuietly(merged.path().resolve("shards").toFile());
      merged.discardIfUnused(outFolder().isEmpty());
      throw e;
    }
    return publish(merged);
  }
}
