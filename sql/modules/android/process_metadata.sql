-- Which Android package each process belongs to.

-- Whether a process is one of the kernel's own.
CREATE PERFETTO FUNCTION android_is_kernel_task(
  -- The process.
  upid LONG
)
RETURNS BOOL AS
SELECT count(*) FROM process AS task
LEFT JOIN process AS parent ON parent.upid = task.parent_upid
WHERE task.upid = $upid AND (0 IN (task.pid, parent.pid) OR parent.name = 'kthreadd');

CREATE PERFETTO VIEW _process_owners AS
SELECT
  *,
  -- An SDK sandbox and an app's cache have ids 10,000 and 20,000 above the app's own.
  iif(android_appid BETWEEN 20000 AND 39999, android_appid % 10000 + 10000, android_appid) AS owner,
  android_appid BETWEEN 90000 AND 99999 AS is_isolated
FROM process;

CREATE PERFETTO TABLE _process_packages AS
SELECT
  upid,
  (SELECT count(*) FROM package_list WHERE uid = owner) AS sharers,
  -- The longest package name that begins the process's, or else the only package with its uid.
  coalesce(
    (SELECT id FROM package_list
     WHERE (uid = owner OR is_isolated) AND instr(name, package_name) = 1
     ORDER BY length(package_name) DESC LIMIT 1),
    (SELECT min(id) FROM package_list WHERE uid = owner HAVING count(*) = 1)
  ) AS package_id
FROM _process_owners;

-- Every process, with its package if it has one.
CREATE PERFETTO TABLE android_process_metadata(
  -- The process.
  upid JOINID(process.id),
  -- Its id in the system.
  pid LONG,
  -- Its name.
  process_name STRING,
  -- Its uid, without the Android user.
  uid LONG,
  -- The Android user.
  user_id LONG,
  -- Always NULL: the list of users is not imported.
  user_type STRING,
  -- 1 if several packages have its uid; otherwise NULL.
  shared_uid BOOL,
  -- The package.
  package_name STRING,
  -- The package's version.
  version_code LONG,
  -- 1 if the package is debuggable.
  debuggable LONG,
  -- Whether it is one of the kernel's own.
  is_kernel_task BOOL
) AS
SELECT
  upid, pid,
  -- The kernel keeps only 15 characters of a name.
  iif(length(name) = 15 AND substr(cmdline, -15) = name, cmdline, name) AS process_name,
  android_appid AS uid, android_user_id AS user_id, NULL AS user_type,
  iif(sharers > 1, 1, NULL) AS shared_uid, package_name, version_code, debuggable,
  android_is_kernel_task(upid) AS is_kernel_task
FROM process
JOIN _process_packages USING (upid)
LEFT JOIN package_list ON package_list.id = package_id
ORDER BY upid;
