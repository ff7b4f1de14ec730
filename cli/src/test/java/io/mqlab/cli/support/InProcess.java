package io.mqlab.cli.support;

import io.mqlab.cli.Main;
import io.mqlab.cli.command.Interruption;
import io.mqlab.cli.output.ExitCode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs a command in the test's JVM: quick, for those that start nothing and print no figures. */
public final class InProcess {
  private InProcess() {}

  /** Each word is an argument. Paths must be absolute. */
  public static Mqlab.Ended run(Object... words) {
    Interruption.release(ExitCode.PASS);
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments = Stream.of(words).map(String::valueOf).toArray(String[]::new);
    int code =
        Main.commandLine(arguments)
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(arguments);
    return new Mqlab.Ended(code, out.toString(), err.toString(), Path.of(""));
  }

  /** The words that name each command, from none for mqlab itself to "catalog run". */
  public static Stream<List<String>> commands() {
    return withSubcommands(Main.commandLine())
        .map(it -> Stream.of(it.getCommandSpec().qualifiedName().split(" ")).skip(1).toList());
  }

  public static List<String> join(List<String> words, String... more) {
    return Stream.concat(words.stream(), Stream.of(more)).toList();
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().distinct().flatMap(InProcess::withSubcommands));
  }
}
