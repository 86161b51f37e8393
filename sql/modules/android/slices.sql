-- Android's slice names without the parts that vary.

-- Replaces each decimal or hexadecimal number of two digits or more.
CREATE PERFETTO MACRO _without_numbers(name Expr) RETURNS Expr AS
regexp_replace_simple(
  $name,
  '(?<=0[xX])[[:xdigit:]]{2,}|(?<![[:alnum:]])(?=[[:xdigit:]]*\d)[[:xdigit:]]{2,}|\d[[:xdigit:]]+',
  '<num>'
);

-- In the standard form of a name that matches `pattern`, % stands for the pattern's first group,
-- and %# for the same without its numbers. The first rule that matches is taken.
CREATE PERFETTO TABLE _slice_name_rules AS
SELECT column1 AS pattern, column2 AS form
FROM (VALUES
  (
    '^(monitor contention with|SuspendThreadByThreadId|LoadApkAssets(?:Fd)?|relayoutWindow'
    || '|AssetManager::Open(?:Non|Xml)?Asset|openTypedAssetFile|requested config :|Layers:(?= )'
    || '|(?:prepare|enqueueDispatchEntryAndStart)DispatchCycleLocked|updateUidStateUL'
    || '|UNSOL_SIGNAL_STRENGTH|deliverInputEvent)',
    '% <...>'
  ),
  (
    '^(Choreographer#doFrame|DrawFrames|drawLayer \[.*?\]|Texture upload|JIT compiling|VdexFile'
    || '|OpenDexFilesFromOat|Open (?:oat|dex) file|StatsPull-.*)',
    '%'
  ),
  ('^(launchingActivity#|cpuhp|atc|InputConsumer processing on ClientState)', '%<...>'),
  ('^android\.os\.Handler: kotlinx\.coroutines', 'CoroutineContinuation'),
  ('^/data/app.*\.apk$', 'APK load'),
  ('^GC: Wait For', 'Garbage Collector'),
  ('(AssetInputStream|(?<= )SurfaceView[^#]*(?=#)(?<=\(BLAST\)))', '%'),
  ('(AssetLoader:|Cellular_data)', '% <...>'),
  ('^(uid|wakeupap)=', '% = <...>'),
  ('^\d.* (Alarm:|Wifi:|Sensor:)', '% <...>'),
  ('GET_ACTIVITY_INFO ModemActivityInfo', '<...>% <...>'),
  ('GET_CELL_INFO_LIST|(?:VOICE|DATA)_REGISTRATION_STATE', '<...> % <...>'),
  ('^Wakelock\(epolld[^:]*(:.*)', 'Wakelock(epolld<...>%'),
  ('^Wakelock\(epollm[^:]*(:.*)', 'Wakelock(epollm<...>%'),
  ('^Transaction \(Thread-[^,]*(, .*\))$', 'Transaction (Thread-<...>,%'),
  ('^(Transaction \([^,]*, ).*\)$', '%<...>)'),
  ('^(Lock contention on[^(]* )\(', '%<...>'),
  ('(Handler: [^$]*)\$', '%#'),
  ('^(?=.*\..*\..*: .*\$|.*\..*\$.*: #)([^$]*)', 'Handler: %#'),
  -- The rest are about vsync.
  ('^(?=.*(?i:vsync))(beginFrame|frameIsEarly)', '% <...>'),
  ('vsync.*in', 'vsync in <...>'),
  ('^present for.*vsyncIn', 'present for vsync in <...>'),
  ('^(?=.*(?i:vsync))(wait for earliest present time)', '% <vsync>'),
  ('^(?=.*(?i:vsync))(present for Common Panel|Discarding old vsync|setDisplayModePtr)', '%'),
  ('^unsync-vsync-id=.* (isSfChoreo=(?:true|false))$', 'unsync-vsync-id=<...> %'),
  (
    '^(?=.*(?i:vsync))(frameTimelineInfo|(?:Not-A|a)djusting vsync by|dropping stale frameNumber'
    || '|Sensor event from com\.google\.sensor\.camera_vsync|onHardwareVsyncRequest'
    || '|onComposerHalVsync|mLastCommittedVsync in)',
    '% <...>'
  ),
  (
    '^(?=.*(?i:vsync)).*?(setFrameTimelineInfo|AChoreographer_vsyncCallback|DisplayInfo|isVsyncValid)',
    '% <...>'
  ),
  ('^Choreographer#onVsync', '%<...>'),
  ('^(appSf|sf|app) alarm.*;.*VSYNC in', '% alarm in <...>; vsync in <...>'),
  ('^FT#.*(?i:vsync)', 'FT#FrameTrackerEvent'),
  (
    '^(ensureMinFrameDurationIsKept).*mNumVsyncsForFrame=.*mPastExpectedPresentTimes\.size\(\)=',
    '% mNumVsyncsForFrame=<...> mPastExpectedPresentTimes.size()=<...>'
  ),
  ('lastVsyncDelta', '%=<...>')
);

CREATE PERFETTO MACRO _standard_name(raw Expr) RETURNS Expr AS
ifnull(
  (
    SELECT iif(
      instr(form, '%#'),
      replace(form, '%#', _without_numbers!(regexp_extract($raw, pattern))),
      replace(form, '%', regexp_extract($raw, pattern))
    )
    FROM _slice_name_rules
    WHERE $raw REGEXP pattern
  ),
  _without_numbers!($raw)
);

-- A trace has far fewer names than slices.
CREATE PERFETTO TABLE _standard_names AS
SELECT name, _standard_name!(name) AS standard FROM (SELECT DISTINCT name FROM slice);

-- A slice's name without the frame numbers, addresses, files and the like that it may hold, so that
-- slices of one kind can be grouped.
CREATE PERFETTO FUNCTION android_standardize_slice_name(
  -- The name as it was recorded.
  name STRING
)
RETURNS STRING AS
SELECT ifnull((SELECT standard FROM _standard_names WHERE name = $name), _standard_name!($name));
