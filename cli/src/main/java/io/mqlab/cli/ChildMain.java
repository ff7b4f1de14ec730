package io.mqlab.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.cli.output.Terminal;
import io.mqlab.engine.run.ChildJvm;
import io.mqlab.lab.agent.HostAgent;
import io.mqlab.study.stress.Stress;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * The program that does a run inside its namespaces or, given a folder, is the agent on a host.
 * Only mqlab starts it.
 */
public final class ChildMain {
  private ChildMain() {}

  public static void main(String[] arguments) throws IOException {
    Terminal.silenceLibraries();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    try {
      if (arguments.length == 1) {
        HostAgent.serve(in, out, Path.of(arguments[0]));
      } else {
        ChildJvm.serve(
            in, out, System.getenv(), Stress::search, () -> Runtime.getRuntime().halt(1));
      }
    } catch (RuntimeException | Error e) {
      System.err.println(ExceptionUtils.getStackTrace(e));
    }
    System.exit(0);
  }
}
