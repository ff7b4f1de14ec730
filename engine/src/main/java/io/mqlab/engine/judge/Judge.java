package io.mqlab.engine.judge;

import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.Slo;
import io.mqlab.check.CheckResult;
import io.mqlab.check.Verdict;
import io.mqlab.engine.record.Observations;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.app.AppSeen;
import io.mqlab.result.run.Claim;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.result.run.OperationResult;
import io.mqlab.result.run.RunResult;
import io.mqlab.result.run.StressResult;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a recorded run into its result. A pass is a list of claims that all hold; fail outranks
 * unknown, which outranks pass.
 */
public final class Judge {
  private static final String DELIVERY = "delivery";
  private static final String COVERAGE = "coverage";

  /**
   * One sentence of the verdict.
   *
   * @param check the entry of the result's checks that it belongs to
   */
  private record Statement(String check, CheckResult result) {}

  private final RecordedRun run;
  private final RunPlan plan;
  private final Observations.ClientsSeen clients;
  private final Optional<AppAccount> app;
  private final MessageAccount account;
  private final WorkerSummary workers;
  private final FaultWindows windows;
  private final List<Claim> claims = new ArrayList<>();
  private final List<Statement> statements = new ArrayList<>();
  private final List<Finding> findings = new ArrayList<>();
  private @Nullable OperationResult operations;

  private Judge(RecordedRun run, CheckOptions options) {
    this.run = run;
    this.plan = run.plan();
    this.clients = run.first().clients();
    this.app =
        clients.app() == null || run.app() == null
            ? Optional.empty()
            : Optional.of(new AppAccount(run, clients.app(), run.app()));
    this.account = app.map(AppAccount::messages).orElseGet(() -> MessageAccount.of(run, options));
    this.workers = new WorkerSummary(run);
    this.windows = new FaultWindows(run);
    judge(options);
  }

  public static RunResult of(RecordedRun run, CheckOptions options) {
    return new Judge(run, options).result();
  }

  /** The same verdict, as the checks that it is the worst of. */
  public static Map<String, CheckResult> checks(RecordedRun run, CheckOptions options) {
    return new Judge(run, options).checks();
  }

  private void judge(CheckOptions options) {
    app.map(AppCaveats::of).ifPresent(findings::addAll);
    AppSeen.Idle idle = app.map(it -> it.seen.idle()).orElse(null);
    if (idle != null) {
      String why = new IdleExplanation(app.orElseThrow(), idle).text();
      claim(DELIVERY, Claim.Subject.WORK_DONE.is(Claim.State.UNKNOWN, why));
      findings.addAll(workers.findings());
      return;
    }
    WorkerChecks shared = new WorkerChecks(run, workers.result());
    shared.doubts().forEach(this::state);
    StressResult stress = clients.stress();
    if (stress != null) {
      state("stress", CapacityCheck.of(plan, stress, run.cutShort().isPresent()));
    }

    if (clients.backlog() != null) {
      state("backlog", CapacityCheck.of(clients.backlog(), account.undelivered()));
    }

    if (run.history() != null && clients.operations() != null) {
      judgeOperations(new OperationCheck(run, run.history(), clients.operations()), options);
    } else {
      judgeMessages();
    }
    new FaultClaim(run, windows).claim().ifPresent(claim -> claim(COVERAGE, claim));
    // In stress the limits judge each step, and some steps are meant to miss them.
    for (String slo : stress == null ? plan.slos() : List.<String>of()) {
      state("slo " + slo, shared.limit(Slo.parse(slo), account.undelivered()));
    }
    shared.allHere().ifPresent(check -> state("workers", check));
    findings.addAll(LogFindings.of(account.logAnomalies()));
    findings.addAll(Caveats.of(run, account));
    findings.addAll(workers.findings());
    findings.addAll(SeriesFindings.of(run));
  }

  private void judgeMessages() {
    if (app.isPresent()) {
      AppClaims ofApp = new AppClaims(app.get(), account);
      claim(DELIVERY, ofApp.delivered(found(ofApp.violations())));
      claim(COVERAGE, ofApp.work());
    } else {
      Violations violations = new Violations(run, account);
      DeliveryClaims delivery = new DeliveryClaims(run, account);
      claim(DELIVERY, delivery.delivered(found(violations.ofDelivery())));
      delivery.noneErased(found(violations.ofErasure())).ifPresent(it -> claim(DELIVERY, it));
      claim(COVERAGE, WorkClaim.of(run, account));
    }
    long attempted = account.count(MessageCounts::attempted);
    LoadClaim load =
        new LoadClaim(run, windows, attempted, account.count(MessageCounts::acknowledged));
    findings.addAll(load.refusals());
    load.claim().ifPresent(it -> claim(COVERAGE, it));
  }

  private void judgeOperations(OperationCheck check, CheckOptions options) {
    operations = check.result(account.checks());
    CheckResult checked = join(List.copyOf(account.checks().values()));
    List<Finding> violations = found(check.violations(account.checks(), options.causes()));
    Optional<String> broken = Violations.sentences(violations);
    Verdict verdict = broken.isPresent() ? Verdict.FAIL : checked.verdict();
    state("operations", new CheckResult(verdict, broken.orElse(checked.explanation())));
    claim("operations", check.work());
    long all = operations.total().all();
    new LoadClaim(run, windows, all, all - run.measured().unacknowledged())
        .claim()
        .ifPresent(it -> claim(COVERAGE, it));
  }

  private List<Finding> found(List<Finding> more) {
    findings.addAll(more);
    return more;
  }

  private void claim(String check, Claim claim) {
    claims.add(claim);
    // That enough was done shows in the counts of the other claims.
    boolean plain =
        claim.subject() == Claim.Subject.WORK_DONE && claim.state() == Claim.State.HOLDS;
    state(check, new CheckResult(claim.state().verdict(), plain ? "" : claim.evidence()));
  }

  private void state(String check, CheckResult result) {
    statements.add(new Statement(check, result));
  }

  /** The worst verdict, in the words of those that gave it. */
  private static CheckResult join(List<CheckResult> results) {

    Verdict verdict = results.stream().map(CheckResult::verdict).reduce(Verdict.PASS, Verdict::and);
    String words =
        results.stream()
            .filter(it -> it.verdict() == verdict)
            .map(CheckResult::explanation)
            .filter(text -> !text.isEmpty())
            .distinct()
            .collect(Collectors.joining(" "));
    return new CheckResult(
        verdict, words, results.size() == 1 ? results.get(0).details() : Map.of());
  }

  private Map<String, CheckResult> checks() {
    Map<String, CheckResult> checks = new LinkedHashMap<>(account.checks());
    statements.forEach(it -> checks.put(it.check, check(it.check)));
    return checks;
  }

  private CheckResult check(String name) {
    return join(
        statements.stream().filter(it -> it.check.equals(name)).map(Statement::result).toList());
  }

  private RunResult result() {
    CheckResult own = join(statements.stream().map(Statement::result).toList());
    CheckResult checkers = join(List.copyOf(account.checks().values()));
    Verdict verdict = own.verdict().and(checkers.verdict());
    // A checker speaks only where the account disagrees with it.
    String reason = (verdict == own.verdict() ? own : checkers).explanation();
    if (verdict == Verdict.UNKNOWN) {
      CheckResult chief = check(plan.queues() ? DELIVERY : "operations");
      reason += chief.verdict() == Verdict.PASS ? " " + chief.explanation() : "";
    }

    Map<String, Long> sendErrors = new LinkedHashMap<>();
    run.measured()
        .errors()
        .forEach(it -> sendErrors.merge(it.example().name(), it.count(), Long::sum));
    Observations first = run.first();
    Map<String, String> settings = new LinkedHashMap<>(first.settings());
    if (first.worker() != null) {
      settings.put("run.shards", Integer.toString(first.shard().count()));
    }
    return new RunResult(
        RunResult.FORMAT,
        verdict,
        reason,
        claims,
        plan.mode(),
        plan.name(),
        plan.target(),
        run.cluster().client(),
        plan.timeouts(),
        first.runId(),
        plan.seed(),
        Instant.parse(clients.startedAt()).truncatedTo(ChronoUnit.MILLIS).toString(),
        run.phases(),
        account.counts(),
        run.cluster().unconfirmed() ? true : null,
        operations,
        app.map(AppAccount::result).orElse(null),
        Rates.of(run, account.count(MessageCounts::acknowledged)),
        run.measured().measured().latencies(),
        plan.warmupMs() == 0 ? null : run.measured().warmup().latencies(),
        Rates.cpuCost(run),
        clients.stress(),
        CapacityCheck.asRead(clients.backlog(), account.undelivered()),
        workers.result(),
        run.faults(),
        account.losses(),
        run.cluster().nodes(),
        sendErrors,
        checks(),
        findings.stream().sorted(Comparator.comparing(Finding::severity).reversed()).toList(),
        settings,
        first.files(),
        first.environment());
  }
}
