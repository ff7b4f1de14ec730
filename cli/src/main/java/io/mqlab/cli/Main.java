package io.mqlab.cli;

import io.mqlab.api.BadInputException;
import io.mqlab.api.MqlabException;
import io.mqlab.api.Names;
import io.mqlab.cli.check.CheckCommand;
import io.mqlab.cli.command.Interruption;
import io.mqlab.cli.kafkatools.ConsumerPerfCommand;
import io.mqlab.cli.kafkatools.EndToEndCommand;
import io.mqlab.cli.kafkatools.ProducerPerfCommand;
import io.mqlab.cli.output.ExitCode;
import io.mqlab.cli.output.Terminal;
import io.mqlab.cli.run.BenchCommand;
import io.mqlab.cli.run.MergeCommand;
import io.mqlab.cli.run.RunCommand;
import io.mqlab.cli.run.StressCommand;
import io.mqlab.cli.run.VerifyCommand;
import io.mqlab.cli.study.CatalogCommand;
import io.mqlab.cli.study.CleanCommand;
import io.mqlab.cli.study.CompareCommand;
import io.mqlab.cli.study.DoctorCommand;
import io.mqlab.cli.study.HuntCommand;
import io.mqlab.cli.study.ModelCommand;
import io.mqlab.cli.study.ShrinkCommand;
import io.mqlab.cli.study.TrendCommand;
import io.mqlab.cli.study.TuneCommand;
import io.mqlab.cli.up.FaultCommand;
import io.mqlab.cli.up.UpCommand;
import io.mqlab.engine.MachineFacts;
import io.mqlab.store.scenario.Secrets;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The mqlab command. */
@Command(
    name = "mqlab",
    description = "Tests message queues for speed and for lost messages.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footer = {
      "%nExit codes: 0 pass, 1 fail, 2 bad usage or input, 3 unknown, 4 could not run.",
      "%nExamples:",
      "  mqlab verify kafka",
      "  mqlab bench kafka://localhost:9092 --rate 10k --duration 1m"
    })
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          VerifyCommand.class,
          BenchCommand.class,
          StressCommand.class,
          RunCommand.class,
          UpCommand.class,
          FaultCommand.class,
          CompareCommand.class,
          TrendCommand.class,
          MergeCommand.class,
          CheckCommand.class,
          CatalogCommand.class,
          HuntCommand.class,
          ShrinkCommand.class,
          TuneCommand.class,
          DoctorCommand.class,
          ModelCommand.class,
          ReportCommand.class,
          CleanCommand.class,
          ProducerPerfCommand.class,
          ConsumerPerfCommand.class,
          EndToEndCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    Terminal.silenceLibraries();
    int code = ExitCode.CANNOT_RUN;
    try {
      code = commandLine(arguments).execute(arguments);
    } catch (OutOfMemoryError e) {
      System.err.println("mqlab: out of memory. Give it more with MQLAB_JAVA_OPTS=-Xmx4g.");
    } catch (Error e) {
      // Left to the JVM this would exit with 1, which is a verdict.
      System.err.println("mqlab: internal error: " + ExceptionUtils.getStackTrace(e));
    }
    Interruption.exit(code);
  }

  /**
   * Reading a command's definition is slow, so only the one that the arguments name is read, unless
   * it speaks of the others.
   */
  public static CommandLine commandLine(String... arguments) {
    String first =
        arguments.length == 0 || arguments[0].matches("help|completion") ? "" : arguments[0];
    CommandLine root = new CommandLine(new Main());
    COMMANDS.stream()
        .filter(it -> it.getAnnotation(Command.class).name().equals(first))
        .findFirst()
        .<List<Class<?>>>map(List::of)
        .orElse(COMMANDS)
        .forEach(it -> root.addSubcommand(new CommandLine(it)));
    return root.setOut(new PrintWriter(System.out, true, StandardCharsets.UTF_8))
        .setErr(new PrintWriter(System.err, true, StandardCharsets.UTF_8))
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler(Main::badUsage)
        .setExecutionExceptionHandler(Main::failed);
  }

  private static int badUsage(ParameterException error, String[] arguments) {
    CommandLine command = error.getCommandLine();
    if (arguments.length == 0) {
      command.usage(command.getErr());
      return ExitCode.BAD_INPUT;
    }
    String message =
        error instanceof UnmatchedArgumentException unmatched
            ? unmatched(unmatched)
            : error.getMessage() + ".";
    String help = " See '" + command.getCommandSpec().qualifiedName() + " --help'.";
    command
        .getErr()
        .println("mqlab: " + Secrets.inArguments(List.of(arguments)).scrub(message) + help);
    return ExitCode.BAD_INPUT;
  }

  /** Only a name is repeated: a stray word may be part of a password that lacks its quotes. */
  private static String unmatched(UnmatchedArgumentException error) {
    CommandLine command = error.getCommandLine();
    String word = error.getUnmatched().isEmpty() ? "" : error.getUnmatched().get(0);
    if (word.startsWith("-")) {
      Set<String> options = command.getCommandSpec().optionsMap().keySet();
      String name = word.replaceFirst("=.*", "");
      // Other tools take -pPASSWORD.
      boolean whole = name.startsWith("--") || Names.resemblesAny(name, options);
      return String.valueOf(
          Names.unknown("option", whole ? name : name.replaceFirst("(?s)(..).+", "$1..."), options)
              .getMessage());
    }
    return command.getSubcommands().isEmpty()
        ? "there is an argument too many. Put quotes round a value that has spaces."
        : String.valueOf(
            Names.unknown("command", word, command.getSubcommands().keySet()).getMessage());
  }

  private static int failed(Exception error, CommandLine command, CommandLine.ParseResult parsed) {
    String message =
        error instanceof MqlabException
            ? String.valueOf(error.getMessage())
            : "internal error: " + ExceptionUtils.getStackTrace(error);
    // An error may come before any scenario has told its secrets from the rest.
    command.getErr().println("mqlab: " + Secrets.inArguments(parsed.originalArgs()).scrub(message));
    return error instanceof BadInputException ? ExitCode.BAD_INPUT : ExitCode.CANNOT_RUN;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"mqlab " + MachineFacts.mqlabVersion()};
    }
  }
}
