package io.mqlab.engine.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.mqlab.api.BadInputException;
import io.mqlab.api.CannotRunException;
import io.mqlab.api.Clock;
import io.mqlab.api.Io;
import io.mqlab.api.MqlabException;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.Run;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.Releases;
import io.mqlab.lab.Commands;
import io.mqlab.lab.host.Namespaces;
import io.mqlab.result.run.Progress;
import io.mqlab.store.run.Json;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has a run done by a child JVM in namespaces of its own, and passes on what it says. */
final class ChildLauncher {
  private static final Duration STOP_TIME = Duration.ofSeconds(90);

  private final Run run;
  private final Class<?> childMain;
  private volatile @Nullable MqlabException childsError;

  ChildLauncher(Run run, Class<?> childMain) {
    this.run = run;
    this.childMain = childMain;
  }

  void supervise(Namespaces.Available namespaces, Releases releases, Path scratch) {
    ChildRequest request =
        new ChildRequest(
            run.resolved().draft(),
            run.id(),
            run.folder().path().toAbsolutePath(),
            scratch,
            releases);
    Process child =
        Io.attempt(
            "start the run's process",
            Commands.builder(namespaces.enter(command(scratch))).redirectErrorStream(true)::start);
    ThreadSet relay = new ThreadSet();
    // The child ends everything when this pipe closes, however this process dies.
    try (PrintWriter orders = new PrintWriter(child.outputWriter(UTF_8), true)) {
      relay.start("relay", () -> child.inputReader(UTF_8).lines().forEach(this::relay));
      orders.println(Json.line(request));
      Clock.SYSTEM.unlimited().await(() -> !child.isAlive() || run.interrupted().getAsBoolean());
      orders.println(ChildRequest.STOP);
      Clock.SYSTEM.after(STOP_TIME).await(() -> !child.isAlive());
      relay.awaitEnd(Clock.SYSTEM.after(Duration.ofSeconds(5)));
    } finally {
      child.destroyForcibly();
    }
    MqlabException error = childsError;
    if (error != null) {
      throw error;
    }
    if (!Files.exists(run.folder().result())) {
      throw new CannotRunException(
          "the run's process ended with no result. See " + run.folder().path());
    }
  }

  private List<String> command(Path scratch) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(MachineFacts.tuningFlags());
    command.addAll(MachineFacts.startFlags());
    if (run.scenario().mode() == Mode.VERIFY) {
      // Optimising a light load would take the processor from the nodes.
      command.add("-XX:TieredStopAtLevel=1");
    }
    command.add("-XX:-UsePerfData");
    command.add("-Djava.io.tmpdir=" + scratch);
    // In a user namespace the JVM would take itself for root's.
    command.add("-Duser.home=" + System.getProperty("user.home"));
    Optional.ofNullable(System.getProperty(Commands.USERS_LOCALE))
        .ifPresent(locale -> command.add("-D" + Commands.USERS_LOCALE + "=" + locale));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), childMain.getName()));
    return command;
  }

  private void relay(String line) {
    ChildRequest.Reply reply;
    try {
      reply = Json.parse(line, ChildRequest.Reply.class);
    } catch (JsonProcessingException fromTheJvmItself) {
      run.note(line);
      return;
    }
    Progress event = reply.event();
    if (event != null) {
      run.progress().on(event);
    } else if (reply.badInput() != null) {
      childsError = new BadInputException(reply.badInput());
    } else if (reply.cannotRun() != null) {
      childsError = new CannotRunException(reply.cannotRun());
    }
  }
}
