package io.mqlab.lab.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mqlab.api.Io;
import io.mqlab.api.deploy.NodePlan;
import io.mqlab.lab.Commands;
import io.mqlab.lab.ProcessWatcher;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the user's shell commands, and keeps track of every process that comes of them: by its
 * parent, its session or a variable that it has inherited, so that a daemon is found too.
 */
public final class Shell implements AutoCloseable {
  private static final String MARK = "MQLAB_JOB";

  private final Path folder;
  private final String token = UUID.randomUUID().toString();
  private final boolean hasSessions = Commands.hasSessions();
  private final ProcessWatcher watcher = new ProcessWatcher(MARK + "=" + token);
  private final Map<String, Job> jobs = new HashMap<>();
  // Each process is looked into once. Parents stand before their children.
  private final Map<ProcessHandle, Optional<Job>> owners = new LinkedHashMap<>();
  private List<ProcessHandle> watched = List.of();
  private long started;

  public Shell(Path folder) {
    this.folder = folder;
  }

  /** Its output and its errors come as one stream, which lasts while any of its processes does. */
  synchronized Job startService(String command, Map<String, String> variables) {
    String mark = nextMark();
    ProcessBuilder program = builder(command, variables, mark).redirectErrorStream(true);
    // Java closes a child's pipe when that child ends, and so would break a daemon's output.
    List<ProcessBuilder> pipeline = List.of(program, Commands.builder(List.of("cat")));
    List<Process> both =
        Io.attempt("start the application", () -> ProcessBuilder.startPipeline(pipeline));
    return add(mark, new Job(this, both.get(0), both.get(1).getInputStream()));
  }

  synchronized Job start(String command, Map<String, String> variables) {
    String mark = nextMark();
    Process process = Io.attempt("run sh", builder(command, variables, mark)::start);
    return add(mark, new Job(this, process, process.getInputStream()));
  }

  /** Looks for processes that have come of the jobs since the last look. */
  public void scan() {
    processes();
  }

  /** The living processes of every job, parents first. */
  synchronized Map<ProcessHandle, Job> processes() {
    Set<ProcessHandle> all = ProcessHandle.allProcesses().collect(Collectors.toSet());
    owners.keySet().retainAll(all);
    all.forEach(this::ownerOf);
    Map<ProcessHandle, Job> living = new LinkedHashMap<>();
    owners.forEach(
        (process, job) ->
            job.filter(any -> !isZombie(process)).ifPresent(it -> living.put(process, it)));
    if (!watched.equals(List.copyOf(living.keySet()))) {
      watched = List.copyOf(living.keySet());
      watcher.watch(watched);
    }
    return living;
  }

  /** Once a job has no process left, its session's number may go to a stranger. */
  synchronized void forget(Job job) {
    jobs.values().remove(job);
  }

  /** Kills whatever is left. */
  @Override
  public synchronized void close() {
    new ArrayList<>(jobs.values()).forEach(Job::kill);
    watcher.close();
  }

  private String nextMark() {
    return token + "-" + ++started;
  }

  private ProcessBuilder builder(String command, Map<String, String> variables, String mark) {
    List<String> sh = List.of("/bin/sh", "-c", command);
    ProcessBuilder builder =
        new ProcessBuilder(hasSessions ? Commands.inOwnSession(sh, NodePlan.StopSignal.TERM) : sh)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"));
    Commands.giveUsersEnvironment(builder, variables);
    builder.environment().put(MARK, mark);
    return builder;
  }

  private Job add(String mark, Job job) {
    jobs.put(mark, job);
    owners.put(job.leader(), Optional.of(job));
    return job;
  }

  private Optional<Job> ownerOf(ProcessHandle process) {
    Optional<Job> owner = owners.get(process);
    if (owner == null) {
      owner =
          process
              .parent()
              .flatMap(this::ownerOf)
              .or(() -> bySession(process))
              .or(() -> byMark(process));
      owners.put(process, owner);
    }
    return owner;
  }

  private Optional<Job> bySession(ProcessHandle process) {
    List<String> status = status(process);
    return jobs.values().stream()
        .filter(job -> status.size() > 3 && status.get(3).equals(Long.toString(job.leader().pid())))
        .findFirst();
  }

  private Optional<Job> byMark(ProcessHandle process) {
    return Stream.of(read(process, "environ").split("\0"))
        .filter(variable -> variable.startsWith(MARK + "="))
        .flatMap(variable -> Stream.ofNullable(jobs.get(variable.substring(MARK.length() + 1))))
        .findFirst();
  }

  /** In a container, no one may ever reap an orphan. */
  private static boolean isZombie(ProcessHandle process) {
    return status(process).get(0).equals("Z");
  }

  /** Its state, parent, group and session, as Linux gives them. */
  private static List<String> status(ProcessHandle process) {
    String stat = read(process, "stat");
    return List.of(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", 5));
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1);
    } catch (IOException goneOrAnotherUsers) {
      return "";
    }
  }
}
