package io.mqlab.study.tune;

import io.mqlab.check.Verdict;
import io.mqlab.result.study.TuneResult;
import java.util.Optional;

/** Whether the search's winner is to be recommended, and why. */
record Decision(
    Verdict verdict,
    boolean adopt,
    String reason,
    Optional<TuneResult.Confirmation> confirmation) {}
