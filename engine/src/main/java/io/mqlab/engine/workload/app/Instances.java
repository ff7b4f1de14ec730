package io.mqlab.engine.workload.app;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.scenario.App;
import io.mqlab.engine.Teardown;
import io.mqlab.engine.ThreadSet;
import io.mqlab.engine.cluster.ClientAccess;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.lab.app.AppInstance;
import io.mqlab.lab.app.AppLog;
import io.mqlab.lab.app.CommandOutput;
import io.mqlab.lab.app.Shell;
import io.mqlab.lab.host.FreePorts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The instances of the user's application, under a supervisor. */
final class Instances implements AutoCloseable {
  private static final Duration BETWEEN_CHECKS = Duration.ofMillis(100);
  private static final int CHECKS_BETWEEN_SCANS = 10;
  private static final int LOG_LINES = 12;
  private static final int LONGEST_LINE = 300;

  private final AppContext context;
  private final ClientAccess access;
  private final Shell shell;
  private final FreePorts free = new FreePorts();
  private final List<Integer> ports;
  private final List<AppInstance> all = new ArrayList<>();
  private final ThreadSet supervisor;
  private volatile boolean stopping;

  Instances(AppContext context) {
    this.context = context;
    this.access = context.workload().cluster().access();
    this.ports = Stream.generate(free::claim).limit(context.app().instances()).toList();
    this.supervisor = context.threads();
    this.shell = new Shell(context.app().folder());
    for (int index = 0; index < ports.size(); index++) {
      String name = "app" + (index + 1);
      AppLog log = new AppLog(context.workload().run().folder().logs().resolve(name + ".log"));
      AppInstance instance =
          new AppInstance(
              name, shell, fillIn(context.app().command(), index), variables(index), log);
      all.add(instance);
      context.workload().watch().follow(name, instance::state);
    }
  }

  void start() {
    all.forEach(AppInstance::revive);
    supervisor.start(
        "application",
        () -> {
          for (long check = 0; !stopping; check++) {
            all.forEach(AppInstance::supervise);
            if (check % CHECKS_BETWEEN_SCANS == 0) {
              // A process is best found while its parent is still there.
              shell.scan();
            }
            context.steadyClock().after(BETWEEN_CHECKS).sleep();
          }
        });
  }

  List<AppInstance> all() {
    return all;
  }

  /** The instance of each process, by id. */
  Map<Long, String> processes() {
    Map<Long, String> names = new HashMap<>();
    all.forEach(it -> it.processes().forEach(process -> names.put(process.pid(), it.name())));
    return names;
  }

  /** A command or a URL, for the instance of this index. */
  String fillIn(String text, int index) {
    return access.fillIn(text).replace(App.PORT, Integer.toString(ports.get(index)));
  }

  /** Runs a command of the user's beside the first instance. */
  CommandOutput run(String command, BooleanSupplier giveUp) {
    return CommandOutput.of(shell, fillIn(command, 0), variables(0), giveUp);
  }

  /** As Docker waits, or with stock time-outs as Kubernetes does. */
  Duration grace() {
    return Duration.ofSeconds(
        context.workload().scenario().cluster().timeouts().shortened() ? 10 : 30);
  }

  /** Ends them as a deployment would, so that they write out what they hold. */
  void stop() {
    endSupervision();
    all.forEach(AppInstance::askToStop);
    Deadline deadline = context.supervisor().deadline(grace());
    all.forEach(instance -> instance.awaitStop(deadline, context.supervisor()::outOfTime));
  }

  List<AppSeen.Instance> observe() {
    long zero = Clock.SYSTEM.nanos() - context.clock().nanos();
    return all.stream()
        .map(
            it ->
                new AppSeen.Instance(
                    it.name(),
                    it.exits().stream()
                        .map(
                            exit ->
                                new AppSeen.Exit((exit.atNanos() - zero) / 1_000_000, exit.code()))
                        .toList(),
                    it.wentToBackground(),
                    it.ignoredStop(),
                    lastLines(it.log()),
                    it.log().leftOutBytes()))
        .toList();
  }

  @Override
  public void close() {
    endSupervision();
    try (Teardown teardown = new Teardown()) {
      teardown.add(() -> context.workload().run().folder().scrubLogs(context.secrets()));
      teardown.add(shell::close);
      all.forEach(instance -> teardown.add(instance::close));
    }
  }

  private void endSupervision() {
    stopping = true;
    supervisor.awaitEnd(context.steadyClock().after(Duration.ofSeconds(30)));
  }

  private Map<String, String> variables(int index) {
    Map<String, String> variables = new HashMap<>(access.environment());
    variables.put("MQLAB_APP_INSTANCE", Integer.toString(index + 1));
    variables.put("MQLAB_APP_PORT", Integer.toString(ports.get(index)));
    // Or all that Python has printed to a pipe would die with it.
    variables.put("PYTHONUNBUFFERED", System.getenv().getOrDefault("PYTHONUNBUFFERED", "1"));
    return variables;
  }

  /** The frames and underlinings of a stack trace would crowd out its cause. */
  private List<String> lastLines(AppLog log) {
    List<String> lines =
        log.end()
            .lines()
            .filter(line -> !line.matches("\\s*([~^]*|at .*|\\.\\.\\. \\d+ .*)"))
            .toList();
    return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()).stream()
        .map(line -> StringUtils.abbreviate(context.secrets().and(line).scrub(line), LONGEST_LINE))
        .toList();
  }
}
