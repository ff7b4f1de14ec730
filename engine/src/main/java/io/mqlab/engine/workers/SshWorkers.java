package io.mqlab.engine.workers;

import static io.mqlab.api.BadInputException.refuseIf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.SshHost;
import io.mqlab.engine.MachineFacts;
import io.mqlab.engine.record.Shard;
import io.mqlab.lab.Commands;
import io.mqlab.lab.Parallel;
import io.mqlab.lab.ssh.HostProblems;
import io.mqlab.lab.ssh.HostSurvey;
import io.mqlab.lab.ssh.RemoteProgram;
import io.mqlab.lab.ssh.Scripts;
import io.mqlab.lab.ssh.SshConnection;
import io.mqlab.lab.ssh.UploadSet;
import io.mqlab.result.run.Progress;
import io.mqlab.store.scenario.ScenarioFile;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs the shards on hosts over SSH. mqlab uploads itself. The scenario goes by standard input, and
 * a worker whose input closes or falls silent tidies up and ends.
 */
public final class SshWorkers implements WorkerLauncher {
  // sshd allows ten sessions in one login, and the login itself takes one.
  private static final int MOST_ON_A_HOST = 8;
  private static final int KILLED = 128;
  private static final String EXIT_LINE = "mqlab-exit ";
  // The supervising script ends with the exit code of its own sweep, so the worker's is printed.
  private static final String TELL_EXIT =
      "trap : HUP INT TERM PIPE; \"$@\" 2>&1; printf '\\n" + EXIT_LINE + "%s\\n' $?";

  private final Class<?> main;
  private final List<SshHost> places;
  private final Optional<Path> config;
  private final Map<SshHost, SshConnection> connections = new ConcurrentHashMap<>();
  private final List<RemoteProgram> programs = new CopyOnWriteArrayList<>();

  /** The shards are dealt out among the hosts in turn. */
  public SshWorkers(List<SshHost> hosts, int shards, Optional<Path> config, Class<?> main) {
    this.main = main;
    refuseIf(shards < hosts.size(), "--shards: there are fewer shards than hosts.");
    this.places = IntStream.range(0, shards).mapToObj(it -> hosts.get(it % hosts.size())).toList();
    this.config = config;
    for (SshHost host : hosts) {
      if (Collections.frequency(places, host) > MOST_ON_A_HOST) {
        throw new BadInputException("a host takes at most " + MOST_ON_A_HOST + " shards.");
      }
      if (host.address().isPresent()) {
        throw new BadInputException(
            "--workers: nothing connects to a worker, so it takes no =ADDRESS.");
      }
    }
  }

  @Override
  public String describe(WorkerJob job) {
    return IntStream.range(0, places.size())
            .mapToObj(
                it -> "# shard " + new Shard(it, places.size()) + " on " + places.get(it) + "\n")
            .collect(Collectors.joining())
        + ScenarioFile.toYaml(job.resolved().draft());
  }

  @Override
  public List<Remote> start(WorkerJob job, Progress.Listener progress) {
    List<SshHost> hosts = places.stream().distinct().toList();
    progress.begin("Checking " + Words.count(hosts.size(), "host"));
    Map<SshHost, HostSurvey> surveys = survey(hosts);
    progress.begin("Uploading mqlab where it is not yet");
    UploadSet set = new UploadSet(List.of());
    Parallel.forEach(
        hosts, host -> set.sendTo(connection(host), Objects.requireNonNull(surveys.get(host))));
    List<CompletableFuture<Remote>> started = new ArrayList<>();
    for (int index = 0; index < places.size(); index++) {
      SshHost host = places.get(index);
      List<String> command =
          Commands.join(
              set.java(Objects.requireNonNull(surveys.get(host)), compilerFlags(), main),
              job.arguments(String.valueOf(index), "-"));
      started.add(Parallel.ask(() -> launch(host, command, job.bundleLine())));
    }
    return started.stream().map(Parallel::join).toList();
  }

  /** Looks at every host, and tells of all that is wrong at once. */
  private Map<SshHost, HostSurvey> survey(List<SshHost> hosts) {
    Map<SshHost, HostSurvey> surveys = new ConcurrentHashMap<>();
    HostProblems problems = new HostProblems(hosts);
    Parallel.forEach(
        hosts,
        host ->
            problems.attempt(
                host,
                () -> {
                  connections.put(host, SshConnection.open(host, config));
                  HostSurvey survey = HostSurvey.of(connection(host));
                  surveys.put(host, survey);
                  survey.problems().forEach(lack -> problems.add(host, lack));
                }));
    problems.refuseIfAny();
    return surveys;
  }

  /** The heap and the class archive that suit this machine need not suit another. */
  private static List<String> compilerFlags() {
    return MachineFacts.tuningFlags().stream()
        .filter(flag -> flag.matches("-XX:\\w*(Inline|Tiered)\\w*=\\d+"))
        .toList();
  }

  private Remote launch(SshHost host, List<String> command, byte[] bundle) {
    // The script adds its folder, which it locks and removes however the worker ends.
    List<String> worker = Commands.script(TELL_EXIT, Commands.join(command, List.of("--scratch")));
    RemoteProgram program = connection(host).start(Scripts.named("supervise", worker));
    programs.add(program);
    return new Worker(
        host.toString(), program, ControlInput.hold(program.input(), bundle), new AtomicBoolean());
  }

  private SshConnection connection(SshHost host) {
    return Objects.requireNonNull(connections.get(host));
  }

  @Override
  public void close() {
    programs.forEach(RemoteProgram::close);
    Parallel.forEach(connections.values(), SshConnection::close);
  }

  private record Worker(
      String name, RemoteProgram program, ControlInput control, AtomicBoolean sending)
      implements Remote {
    @Override
    public boolean handingOver() {
      return sending.get();
    }

    @Override
    public void collect(Consumer<String> output, Path archive) throws IOException {
      OutputTail last = new OutputTail();
      int exitCode = KILLED;
      BufferedReader lines = new BufferedReader(new InputStreamReader(program.output(), UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(WorkerFiles.RESULTS_LINE)) {
          sending.set(true);
          String part = line.substring(WorkerFiles.RESULTS_LINE.length());
          Files.write(archive, Base64.getDecoder().decode(part), StandardOpenOption.APPEND);
        } else if (line.matches(EXIT_LINE + "\\d{1,3}")) {
          exitCode = Integer.parseInt(line.substring(EXIT_LINE.length()));
        } else {
          last.andThen(output).accept(line);
        }
      }

      if (exitCode != 0) {
        // Only the supervising script, or ssh, can have said why the worker never began.
        if (last.heardNothing()) {
          last.accept(program.errorOutput());
        }
        throw last.explain(
            exitCode >= KILLED
                ? "it was killed, or its connection broke"
                : "it ended with the exit code " + exitCode);
      }
    }

    @Override
    public void stop() {
      control.stop();
    }
  }
}
