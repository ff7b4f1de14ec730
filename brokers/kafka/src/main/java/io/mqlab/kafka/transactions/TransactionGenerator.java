package io.mqlab.kafka.transactions;

import io.mqlab.api.workload.Generator;
import io.mqlab.api.workload.Operation;
import io.mqlab.check.Keyword;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** Gives each worker the operations of its role, and chooses how each transaction is to end. */
public final class TransactionGenerator implements Generator {
  public static final Keyword ID = new Keyword("id");
  public static final Keyword END = new Keyword("end");
  public static final Keyword COMMIT = new Keyword("commit");
  public static final Keyword ABORT = new Keyword("abort");
  public static final Keyword CRASH = new Keyword("crash");

  private static final int ABORTS_IN_100 = 17;
  private static final int CRASHES_IN_100 = 3;

  private final int inputsPerSend;
  private long inputs;
  private long transactions;

  TransactionGenerator(int workers) {
    // Two for each transformer's turn, so that a transaction seldom finds nothing to do.
    this.inputsPerSend = 2 * (workers - TransactionWorkload.FIRST_TRANSFORMER);
  }

  @Override
  public Operation next(int worker, RandomGenerator random) {
    if (worker == TransactionWorkload.SENDER) {
      inputs += inputsPerSend;
      return new Operation(
          "send", LongStream.range(inputs - inputsPerSend, inputs).boxed().toList());
    }
    if (worker == TransactionWorkload.POLLER) {
      return new Operation("poll", null);
    }
    int draw = random.nextInt(100);
    Map<Keyword, Object> plan = new TreeMap<>();
    plan.put(ID, transactions++);
    plan.put(
        END,
        draw < CRASHES_IN_100 ? CRASH : draw < CRASHES_IN_100 + ABORTS_IN_100 ? ABORT : COMMIT);
    return new Operation("transact", plan);
  }

  @Override
  public List<Operation> finalOperations() {
    return List.of(new Operation("read", null));
  }

  /** Sends and polls go on succeeding while the pipeline between them stands still. */
  @Override
  public boolean showsProgress(String f) {
    return f.equals("transact");
  }

  @Override
  public boolean writes(int worker) {
    return worker != TransactionWorkload.POLLER;
  }

  @Override
  public boolean reads(int worker) {
    return worker != TransactionWorkload.SENDER;
  }
}
