package io.mqlab.cli.study;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.cli.Flags;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Views;
import io.mqlab.cli.run.ScenarioOptions;
import io.mqlab.engine.PlugIns;
import io.mqlab.result.study.CatalogResult;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.CatalogEntry;
import io.mqlab.store.scenario.ResolvedScenario;
import io.mqlab.store.scenario.ScenarioDraft;
import io.mqlab.study.StudyRunner;
import io.mqlab.study.catalog.CatalogRunner;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "catalog",
    description = "Known ways to lose messages, each beside its fix.",
    subcommands = {
      CatalogCommand.Listing.class,
      CatalogCommand.Show.class,
      CatalogCommand.Run.class
    },
    footer = {
      "%nExamples:",
      "  mqlab catalog list",
      "  mqlab catalog show kafka-acks-1 > mine.yaml",
      "  mqlab catalog run kafka-acks-1"
    })
@SuppressWarnings("NullAway.Init")
public // picocli fills the fields.
final class CatalogCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    list(spec.commandLine().getOut());
  }

  private static void list(PrintWriter out) {
    List<CatalogEntry> entries = CatalogEntry.of(PlugIns.all());
    int width = entries.stream().mapToInt(it -> it.name().length()).max().orElse(0) + 2;
    entries.forEach(
        it -> out.println(it.name() + " ".repeat(width - it.name().length()) + it.title()));
  }

  private static CatalogEntry named(String typed) {
    List<CatalogEntry> entries = CatalogEntry.of(PlugIns.all());
    return entries.stream()
        .filter(entry -> entry.name().equals(Names.normalize(typed)))
        .findFirst()
        .orElseThrow(
            () -> Names.unknown("entry", typed, entries.stream().map(CatalogEntry::name).toList()));
  }

  @Command(
      name = "list",
      description = "Name the entries.",
      footer = {"%nExamples:", "  mqlab catalog list"})
  static final class Listing implements Runnable {
    @Spec private CommandSpec spec;

    @Override
    public void run() {
      list(spec.commandLine().getOut());
    }
  }

  @Command(
      name = "show",
      description = "Print an entry. It is an ordinary scenario file.",
      footer = {"%nExamples:", "  mqlab catalog show kafka-acks-1 > mine.yaml"})
  static final class Show implements Runnable {
    @Spec private CommandSpec spec;

    @Parameters(paramLabel = "ENTRY", description = "A name from 'mqlab catalog list'.")
    private String name;

    @Override
    public void run() {
      spec.commandLine().getOut().println(named(name).text().stripTrailing());
    }
  }

  @Command(
      name = "run",
      description =
          "Show an entry's failure, then its fix under the same faults, and what the fix costs."
              + " Flags override the entry.",
      modelTransformer = ScenarioOptions.class,
      footer = {
        "%nExamples:",
        "  mqlab catalog run kafka-acks-1",
        "  mqlab catalog run --all --repeat 5 --no-cost"
      })
  static final class Run implements Callable<Integer> {
    private static final int MOST_REPEATS = 100;

    @Spec private CommandSpec spec;

    @Parameters(
        paramLabel = "ENTRY",
        description = "A name from 'mqlab catalog list', or a .yaml file of your own.")
    private List<String> names = new ArrayList<>();

    @CommandLine.Option(names = "--all", description = "Run every entry.")
    private boolean all;

    @CommandLine.Option(
        names = "--repeat",
        paramLabel = "N",
        description = "Seeds to try, counting up from --seed. Default: 1.")
    private String repeat = "1";

    @CommandLine.Option(
        names = "--no-cost",
        description = "Leave out the four benchmarks that price each fix.")
    private boolean noCost;

    @CommandLine.Option(
        names = "--json",
        description = "Print catalog.json, and nothing else, on standard output.")
    private boolean json;

    @Override
    public Integer call() {
      List<CatalogEntry> entries = entries();
      ScenarioDraft flags = ScenarioOptions.given(spec);
      int repeats = Flags.count("--repeat", repeat, MOST_REPEATS);
      CatalogResult result;
      RunFolder folder;
      try (StudyContext context = new StudyContext(spec.commandLine())) {
        CatalogRunner.validate(entries, flags, context.runner);
        ResolvedScenario first =
            context.runner.resolve(entries.get(0).scenario().overriddenBy(flags));
        long seed = first.scenario().seed();
        StudyRunner bench = context.workbench(first.out(), "catalog");
        folder = bench.folder();
        result =
            new CatalogRunner(
                    bench,
                    flags,
                    LongStream.range(0, repeats).map(it -> seed + it).boxed().toList(),
                    !noCost)
                .run(entries);
      }
      folder.writeResult(result);
      return ExitCode.of(Views.publish(result, folder, json, spec.commandLine()));
    }

    private List<CatalogEntry> entries() {
      if (all != names.isEmpty()) {
        throw new BadInputException(
            "name the entries to run, or give --all. See 'mqlab catalog list'.");
      }
      List<CatalogEntry> entries =
          all
              ? CatalogEntry.of(PlugIns.all())
              : names.stream()
                  .map(
                      name ->
                          name.matches("(?i).*\\.ya?ml")
                              ? CatalogEntry.read(Path.of(name))
                              : named(name))
                  .toList();
      if (entries.stream().map(CatalogEntry::name).distinct().count() < entries.size()) {
        throw new BadInputException("two of the entries have the same name.");
      }
      return entries;
    }
  }
}
