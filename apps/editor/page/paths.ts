export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/")) || "/";
export const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]*$/, "");
export const inFolder = (folder: string, name: string): string => `${folder.replace(/\/$/, "")}/${name}`;
