package io.mqlab.result.study;

import io.mqlab.ability.doctor.HeatMap;
import io.mqlab.ability.doctor.NotChecked;
import io.mqlab.api.broker.Finding;
import io.mqlab.api.scenario.FileUse;
import io.mqlab.check.Verdict;
import io.mqlab.result.Result;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a doctor's {@code result.json}.
 *
 * @param mode always {@link #MODE}, which tells the folder from a run's
 * @param target the cluster, or the client files
 * @param failOn the least severity that fails; absent if none does
 * @param files the names of further files in the folder
 * @param settingsFiles what became of each key of the user's own files, if any were given
 */
@Result.Stored(mode = DoctorResult.MODE)
public record DoctorResult(
    int format,
    String mode,
    Verdict verdict,
    String reason,
    String target,
    String startedAt,
    long watchedMs,
    Finding.@Nullable Severity failOn,
    List<Finding> findings,
    List<String> checked,
    List<NotChecked> notChecked,
    Map<String, String> facts,
    List<String> files,
    List<HeatMap> heatMaps,
    @Nullable List<FileUse> settingsFiles)
    implements Result {
  public static final String MODE = "doctor";

  /** The rules that saw all they needed, and found nothing. */
  public List<String> clear() {
    return checked.stream()
        .filter(rule -> findings.stream().noneMatch(it -> it.rule().equals(rule)))
        .filter(rule -> notChecked.stream().noneMatch(it -> it.rule().equals(rule)))
        .toList();
  }
}
