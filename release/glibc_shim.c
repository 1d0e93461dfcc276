// What conda-forge's OpenColorIO takes from a glibc newer than 2.28. older_glibc.py makes it use these.

struct stat;
int __xstat(int layout, const char* path, struct stat* facts);

int stat(const char* path, struct stat* facts) {
  const int x86_64_layout = 1;
  return __xstat(x86_64_layout, path, facts);
}

// False is always safe.
char __libc_single_threaded = 0;
