package io.mqlab.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;

/** One {@code mqlab up}, and the {@code mqlab fault} commands that go to it. */
final class UpProcess {
  private static final System.Logger LOG = System.getLogger(MqlabCluster.class.getName());
  // Only this JVM holds the other end of cat's input, so the cluster ends with it, however it dies.
  private static final String HOLD =
      "printf '\\000'; env -0 || exit; printf '\\000'; exec cat >/dev/null";
  private static final String LAB = "MQLAB_LAB";
  private static final Set<String> ALWAYS_SET = Set.of("MQLAB_BOOTSTRAP", "MQLAB_URL", LAB);
  private static final Set<String> OF_THE_SHELL = Set.of("PWD", "OLDPWD", "SHLVL", "_", "LC_ALL");
  private static final Duration TO_END = Duration.ofSeconds(30);
  private static final int LOG_LINES = 40;

  private final Path executable;
  private final Duration timeout;
  private final Path folder;
  private final Process process;
  private final Map<String, String> environment;

  /**
   * Returns once clients can use the cluster. Its folder in {@code reports} is named for the test.
   */
  UpProcess(Path executable, List<String> arguments, Path reports, String test, Duration timeout) {
    this.executable = executable;
    this.timeout = timeout;
    this.folder = newFolder(reports.toAbsolutePath(), test);
    List<String> command = new ArrayList<>(List.of(executable.toString(), "up"));
    command.addAll(arguments);
    command.addAll(List.of("--out", folder.toString(), "--", "/bin/sh", "-c", HOLD));
    this.process = start(new ProcessBuilder(command).redirectError(log(folder).toFile()));
    try {
      this.environment = await(process, "mqlab up", () -> readVariables(process.getInputStream()));
    } catch (MqlabClusterException e) {
      throw new MqlabClusterException(e.getMessage() + logTail(), e);
    }
    if (!environment.keySet().containsAll(ALWAYS_SET)) {
      throw failure("mqlab up could not start the cluster", end());
    }
  }

  Map<String, String> environment() {
    return environment;
  }

  Path folder() {
    return folder;
  }

  /** Returns what {@code mqlab fault} said. */
  String fault(String steps, List<String> options) {
    List<String> command = new ArrayList<>(List.of(executable.toString(), "fault"));
    command.addAll(options);
    command.addAll(List.of("--", steps));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put(LAB, Objects.requireNonNull(environment.get(LAB)));
    Process order = start(builder);
    String name = "mqlab fault '" + steps + "'";
    String said =
        await(
            order,
            name,
            () -> {
              order.getOutputStream().close();
              byte[] output = order.getInputStream().readAllBytes();
              order.waitFor();
              return new String(output, UTF_8).strip();
            });
    if (order.exitValue() != 0) {
      throw new MqlabClusterException(
          "%s failed (exit code %s):\n%s".formatted(name, order.exitValue(), said));
    }
    LOG.log(Level.INFO, said);
    return said;
  }

  /** Returns once the nodes are gone and the report is written. */
  void stop() {
    boolean early = !process.isAlive();
    int exitCode = end();
    readLog()
        .lines()
        .filter(line -> line.startsWith("Warning: "))
        .forEach(line -> LOG.log(Level.WARNING, line));
    if (early || exitCode != 0) {
      throw failure("mqlab up did not hold the cluster to the end", exitCode);
    }
    LOG.log(Level.INFO, "Report: " + folder.resolve("report.html"));
  }

  private int end() {
    return await(
        process,
        "stopping mqlab up",
        () -> {
          process.getOutputStream().close();
          return process.waitFor();
        });
  }

  private MqlabClusterException failure(String what, int exitCode) {
    return new MqlabClusterException(what + " (exit code " + exitCode + ")." + logTail());
  }

  private String logTail() {
    List<String> lines = readLog().strip().lines().toList();
    return lines.stream()
        .skip(Math.max(0, lines.size() - LOG_LINES))
        .collect(Collectors.joining("\n", "\nFrom " + log(folder) + ":\n", ""));
  }

  private String readLog() {
    try {
      return new String(Files.readAllBytes(log(folder)), UTF_8);
    } catch (IOException e) {
      return e.toString();
    }
  }

  /** A read of a pipe has no deadline, so it gets a thread. If it fails, the process is ended. */
  private <T> T await(Process awaited, String name, Callable<T> wait) {
    FutureTask<T> task = new FutureTask<>(wait);
    Thread thread = new Thread(task, "mqlab");
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      terminate(awaited);
      throw new MqlabClusterException(
          name + " took over " + timeout.toMillis() + " ms. MqlabCluster.timeout allows it more.",
          e);
    } catch (ExecutionException e) {
      terminate(awaited);
      throw new MqlabClusterException(name + " broke off: " + e.getCause(), e);
    } catch (InterruptedException e) {
      terminate(awaited);
      Thread.currentThread().interrupt();
      throw new MqlabClusterException(name + " was interrupted.", e);
    }
  }

  /** mqlab's nodes end with it, even after SIGKILL. */
  private static void terminate(Process process) {
    process.destroy();
    try {
      process.waitFor(TO_END.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      process.destroyForcibly();
    }
  }

  /**
   * What mqlab has added to the command's environment. They may hold a login, so no file gets them.
   */
  private static Map<String, String> readVariables(InputStream in) throws IOException {
    Map<String, String> added = new TreeMap<>();
    // A JVM prints some of its warnings here.
    readEntry(in);
    for (String entry = readEntry(in); !entry.isEmpty(); entry = readEntry(in)) {
      String[] pair = entry.split("=", 2);
      if (pair.length == 2
          && !OF_THE_SHELL.contains(pair[0])
          && (ALWAYS_SET.contains(pair[0]) || !pair[1].equals(System.getenv(pair[0])))) {
        added.put(pair[0], pair[1]);
      }
    }
    return Collections.unmodifiableMap(added);
  }

  private static String readEntry(InputStream in) throws IOException {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    for (int next = in.read(); next > 0; next = in.read()) {
      entry.write(next);
    }
    return entry.toString(UTF_8);
  }

  /** Creating its log claims a name, since the folder itself must be left to mqlab. */
  private static Path newFolder(Path reports, String test) {
    try {
      Files.createDirectories(reports);
      for (int number = 1; ; number++) {
        Path folder = reports.resolve(test.replaceAll("[^\\w.-]", "-") + "-" + number);
        try {
          if (!Files.exists(folder)) {
            Files.createFile(log(folder));
            return folder;
          }
        } catch (FileAlreadyExistsException taken) {
          // The next number is tried.
        }
      }
    } catch (IOException e) {
      throw new MqlabClusterException(
          "cannot write to "
              + reports
              + ": "
              + e
              + ". MqlabCluster.reportsIn names another folder.",
          e);
    }
  }

  private static Path log(Path folder) {
    return Path.of(folder + ".log");
  }

  private static Process start(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new MqlabClusterException("cannot run mqlab: " + e.getMessage(), e);
    }
  }
}
