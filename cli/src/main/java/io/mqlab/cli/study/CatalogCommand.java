package io.mqlab.cli.study;

import static io.mqlab.cli.command.Flags.require;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.cli.command.BaseCommand;
import io.mqlab.cli.command.Flags;
import io.mqlab.cli.command.ResultCommand;
import io.mqlab.cli.command.RunContext;
import io.mqlab.cli.command.ScenarioOptions;
import io.mqlab.engine.PlugIns;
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
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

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
public final class CatalogCommand extends BaseCommand implements Runnable {

  @Override
  public void run() {
    list(out());
  }

  private static void list(PrintWriter out) {
    List<CatalogEntry> entries = CatalogEntry.of(PlugIns.all());
    int width = entries.stream().mapToInt(it -> it.name().length()).max().orElse(0) + 2;
    entries.forEach(
        it ->
            out.println(
                it.name()
                    + " ".repeat(width - it.name().length())
                    + it.title()
                    + it.bug()
                        .map(bug -> " (a bug in " + String.join(", ", bug.affected()) + ")")
                        .orElse("")));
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
  static final class Listing extends BaseCommand implements Runnable {

    @Override
    public void run() {
      list(out());
    }
  }

  @Command(
      name = "show",
      description = "Print an entry. It is an ordinary scenario file.",
      footer = {"%nExamples:", "  mqlab catalog show kafka-acks-1 > mine.yaml"})
  static final class Show extends BaseCommand implements Runnable {

    @Parameters(paramLabel = "ENTRY", description = "A name from 'mqlab catalog list'.")
    private String name;

    @Override
    public void run() {
      out().println(named(name).text().stripTrailing());
    }
  }

  @Command(
      name = "run",
      description =
          "Show an entry's failure, then its fix under the same faults, and what the fix costs."
              + " Flags override the entry.",
      footer = {
        "%nExamples:",
        "  mqlab catalog run kafka-acks-1",
        "  mqlab catalog run --all --repeat 5 --no-cost"
      })
  static final class Run extends ResultCommand {
    private static final int MOST_REPEATS = 100;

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

    @Override
    protected ScenarioOptions options() {
      return ScenarioOptions.ALL;
    }

    @Override
    public Integer call() {
      List<CatalogEntry> entries = entries();
      ScenarioDraft flags = flags();
      int repeats = Flags.count("--repeat", repeat, MOST_REPEATS);
      RunFolder folder;
      try (RunContext context = RunContext.open(err())) {
        CatalogRunner.validate(entries, flags, context.runner());
        ResolvedScenario first =
            context.runner().resolve(entries.get(0).scenario().overriddenBy(flags));
        long seed = first.scenario().seed();
        StudyRunner study = context.study(first.out(), "catalog");
        folder = study.folder();
        List<Long> seeds = LongStream.range(0, repeats).map(it -> seed + it).boxed().toList();
        folder.writeResult(new CatalogRunner(study, flags, seeds, !noCost).run(entries));
      }
      return publish(folder);
    }

    private static CatalogEntry entry(String name) {
      return name.matches("(?i).*\\.ya?ml") ? CatalogEntry.read(Path.of(name)) : named(name);
    }

    private List<CatalogEntry> entries() {
      require(
          all == names.isEmpty(),
          "name the entries to run, or give --all. See 'mqlab catalog list'.");
      List<CatalogEntry> entries =
          all ? CatalogEntry.of(PlugIns.all()) : names.stream().map(Run::entry).toList();
      if (entries.stream().map(CatalogEntry::name).distinct().count() < entries.size()) {
        throw new BadInputException("two of the entries have the same name.");
      }
      return entries;
    }
  }
}
